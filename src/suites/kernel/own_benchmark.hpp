// A spec as a benchmark like any other.
#pragma once

#include "suites/benchmark.hpp"
#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

std::string benchmark_name(const Spec& spec);
/// The source that decides which devices can run the spec.
const device::Source& narrowest_source(const Spec& spec);
bool can_run(const Spec& spec, const DeviceInfo& device);

/// It has no axes, because a spec's rows are planned from the spec.
Benchmark own_benchmark(const std::shared_ptr<const Spec>& spec);

}  // namespace kerngauge::suites::kernel
