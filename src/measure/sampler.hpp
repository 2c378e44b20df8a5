// The one loop that times launches until their median is known well enough.
#pragma once

#include "measure/statistics.hpp"
#include "measure/timer.hpp"
#include "results/results.hpp"

namespace kerngauge::measure {

class Sampler {
 public:
  struct Policy {
    Timer::Setup timer;
    /// Launches that are not kept come first, for this long. With 0 there are none.
    Seconds warm_up{0};
    /// Sampling lasts at least this long, and takes at least so many samples.
    Seconds min_time{0};
    std::size_t fewest = fewest_samples;
    /// It then goes on until the interval is within this share of the median, or until `patience`.
    double wanted_uncertainty = 0.01;
    Seconds patience{0};
    /// It ends at this time, or if no sample is under `give_up`, however few samples there are.
    Seconds deadline = Seconds::max();
    std::optional<Seconds> give_up;
  };

  /// Only `launch` is timed.
  struct Steps {
    std::function<void()> launch;
    std::function<void()> before = [] {};
    /// It is told the launch's time, unless that is not known. False ends the sampling.
    std::function<bool(std::optional<Seconds>)> after = [](auto /*time*/) { return true; };
    /// If it is given, it is called when there are enough samples, and one more is then taken.
    std::function<void()> before_last;
    /// True lets the sampling end before `min_time`. It is told the time spent so far.
    std::function<bool(Seconds)> may_end = [](Seconds /*spent*/) { return false; };
  };

  Sampler(const Stream& stream, const Policy& policy, Steps steps);

  /// Gives nothing if `after` ended the sampling before the first sample.
  std::optional<results::Time> run();
  /// Times one more launch, which is no sample.
  Seconds launch_once() { return timer_.time_of(read()); }

  [[nodiscard]] bool is_hopeless() const;
  [[nodiscard]] bool is_noisy() const;
  [[nodiscard]] std::vector<std::string> warnings() const { return timer_.warnings(); }

 private:
  Timer::Reading read();
  void launch_until(const Stopwatch& watch, Seconds time);
  [[nodiscard]] bool has_enough(Seconds spent) const;

  Stream stream_;
  Policy policy_;
  Steps steps_;
  Timer timer_;
  bool goes_on_ = true;
};

}  // namespace kerngauge::measure
