#include "measure/least_time.hpp"

namespace kerngauge::measure {
namespace {

/// A copy's time follows the host's load, and tensor cores meet the power cap only after some 50
/// ms.
bool settles_at_once(const Work& work) {
  return work.launch && !work.is_soak && !device::is_tensor(work.launch->cost.unit);
}

}  // namespace

LeastTime::LeastTime(const Job& job, const Options& options)
    : whole_(options.min_time),
      full_clock_hz_(job.device.info().clock_hz),
      ends_early_(options.may_end_early && settles_at_once(job.work) && job.pacing) {
  if (ends_early_) note(job.pacing());
}

void LeastTime::note(const device::Pacing& pacing) {
  ends_early_ &= pacing.throttles.empty() && pacing.clock_hz >= full_clock_hz_;
}

}  // namespace kerngauge::measure
