// The benchmarks that read one working set again and again.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

/// l1, l2 and shared. They obey two more params where the energy suite gives them: `operands`, and
/// `iterations` of eight loads each.
Catalog cache_benchmarks();
Benchmark latency_benchmark();

}  // namespace kerngauge::suites
