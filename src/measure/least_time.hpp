// How long a row must be sampled.
#pragma once

#include "measure/measure.hpp"

namespace kerngauge::measure {

/// `Options::min_time`, or a tenth of it for a row that may end early. At a steady clock, a
/// kernel's first samples tell what later ones would.
class LeastTime {
 public:
  LeastTime(const Job& job, const Options& options);

  /// Give it each reading of the job's sensor. One that shows a slower clock restores the whole
  /// time.
  void note(const device::Pacing& pacing);
  [[nodiscard]] Seconds value() const { return ends_early_ ? whole_ / 10 : whole_; }

 private:
  Seconds whole_;
  double full_clock_hz_;
  bool ends_early_;
};

}  // namespace kerngauge::measure
