// The rates of the processor's caches: every thread goes round one working set from end to end.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites::native {

/// For level 1, 2 or 3: well within it, and well past the one before.
std::uint64_t default_set(unsigned level);

measure::Work reread_work(unsigned level, const DeviceInfo& device, const Params& params);
std::unique_ptr<measure::Workload> prepare_reread(const Device& device, const Params& params,
                                                  std::uint64_t seed);

}  // namespace kerngauge::suites::native
