// The host's side of atomic.cl: which slots add to which counters, and the check of what they did.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites::atomic {

/// How many slots may share counters: those of a block in shared memory, and otherwise all.
std::uint64_t slots_together(const DeviceInfo& device, const Params& params);

/// `swaps` chooses a compare-and-swap in place of an addition.
measure::Work contention_work(bool swaps, const DeviceInfo& device, const Params& params);
std::unique_ptr<measure::Workload> prepare_contention(bool swaps, const Device& device,
                                                      const Params& params, std::uint64_t seed);

}  // namespace kerngauge::suites::atomic
