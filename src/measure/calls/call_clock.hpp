// Times a call of the host's, which may queue any work on any stream, or wait for the device.
#pragma once

#include "device/cuda/all_streams.hpp"
#include "measure/calls/timeline.hpp"
#include "measure/clock.hpp"

namespace kerngauge::measure {

class CallClock final : public Clock {
 public:
  /// What the clock asks of the call that it has just launched.
  class Call {
   public:
    virtual ~Call() = default;
    /// How long the host spent in it.
    [[nodiscard]] virtual Seconds duration() const = 0;
    /// Finds its outputs, without waiting for the device.
    virtual void collect() = 0;
    /// Queues a copy of them. Work that the clock has not counted cannot reach that copy.
    virtual void keep() = 0;
  };

  struct Setup {
    bool by_host = false;   ///< Take wall times only.
    bool may_trace = true;  ///< False while a profiler in this process is using CUPTI.
    /// How long to spend on wall times beside the device's; with 0, none are taken.
    Seconds for_wall_time{0};
  };

  CallClock(Stream stream, Call& call, const Setup& setup);

  std::optional<ClockReading> read(const std::function<void()>& launch) override;
  [[nodiscard]] const char* name() const override;
  void complete(results::Time& time, const std::function<Seconds()>& launch_once) override;
  [[nodiscard]] std::vector<std::string> warnings() const override;

  /// For a launch that is not being read: has the stream wait for its work on the others.
  void follow() const;
  /// Returns when the whole device is idle.
  void finish() const;

 private:
  enum class Way : std::uint8_t { undecided, host, events, trace };

  void choose_way();
  Seconds read_wall(const std::function<void()>& launch);
  Seconds read_events(const std::function<void()>& launch, const std::function<void()>& keep);
  Seconds read_trace(const std::function<void()>& launch);
  [[nodiscard]] std::unique_ptr<device::Gate> shut_gate() const;
  /// Later work on any stream waits for all that is queued now.
  void open(device::Gate& gate);

  Stream stream_;
  Call& call_;
  Setup setup_;
  std::optional<device::cuda::AllStreams> all_;  ///< `cpu` has none.
  Way way_ = Way::undecided;
  bool is_reading_ = false;

  unsigned free_calls_ = 0;
  Seconds shortest_call_ = Seconds::max();
  unsigned gates_ = 0, gates_that_gave_way_ = 0;

  Seconds empty_reading_{0};
  std::unique_ptr<device::cuda::Trace> trace_;
  LaunchGaps gaps_;
  std::vector<double> spans_, pieces_;
  std::vector<std::string> warnings_;
};

}  // namespace kerngauge::measure
