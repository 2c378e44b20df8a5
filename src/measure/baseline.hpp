// How fast a reference does the same work on the CPU.
#pragma once

#include "measure/reference.hpp"
#include "results/results.hpp"

namespace kerngauge::measure {

/// On one thread and on all, in units of `amount` a second. Where the whole would be slow, a prefix
/// is timed.
results::Baseline time_reference(const Reference& reference, std::uint64_t seed, double amount);

}  // namespace kerngauge::measure
