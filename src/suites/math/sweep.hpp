// Every argument of an f32 range. An f64 function filters the results, and MPFR has the last word.
#pragma once

#include "measure/workload.hpp"
#include "suites/math/evaluator.hpp"
#include "suites/math/range.hpp"
#include "suites/math/tally.hpp"

namespace kerngauge::suites::math {

/// Whether a kernel does it, which takes f64. Otherwise the host's libm filters.
inline bool filters_on(const DeviceInfo& device) {
  return device.has_f64 && device::runs_kernels(device);
}

device::Program filter_program(const Function& function, const DeviceInfo& device);

/// Adds each binade's worst cases to `findings`, and gives the counts over the whole interval.
/// Gives nothing if MPFR disagrees with the filter on those, or on a seeded sample.
std::optional<Tally> sweep(const Evaluator& evaluator, const Interval& interval, std::uint64_t seed,
                           const measure::Progress& progress, Findings& findings);

}  // namespace kerngauge::suites::math
