// Loads on a device, one after another, under one recording.
#pragma once

#include "measure/energy/meter.hpp"
#include "measure/workload.hpp"

namespace kerngauge::measure::energy {

struct Load {
  Workload* workload;
  double amount;  ///< The work in one launch.
  /// A launch returns before it is done, so the next can wait behind it.
  bool is_queued = true;
};

class Session {
 public:
  Session(Meter& meter, Stream stream, Progress progress);

  /// Launches without a break for `settle` of the meter's ticks and then `length` more, and gives
  /// the latter. A negative `settle` lets it reach back into the last run. Throws NoSensor.
  Stretch run(const Load& load, int settle, int length);

  /// For how many whole ticks the last load has been running.
  [[nodiscard]] int ticks_so_far() const;

  /// All so far. The later it is asked, the better it knows the sensor's beat.
  [[nodiscard]] Trace trace() const { return meter_.trace_of(recorder_, milestones_); }

  [[nodiscard]] Meter& meter() const { return meter_; }
  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] std::optional<unsigned> other_processes() const { return other_processes_; }

  /// It is told again at each step of the sensor, so that a slow one does not time the row out.
  double share_done = 0;

 private:
  /// Gives the time of the reading that ended it.
  double launch_until(const Load& load, double time);

  Meter& meter_;
  Stream stream_;
  Progress progress_;
  std::optional<unsigned> other_processes_;
  Recorder recorder_;
  std::vector<Milestone> milestones_{{}};
  const Workload* running_ = nullptr;
  double running_since_ = 0;
};

}  // namespace kerngauge::measure::energy
