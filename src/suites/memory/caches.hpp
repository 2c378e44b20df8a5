// The benchmarks that read one working set again and again.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

/// l1, l2 and shared.
Catalog cache_benchmarks();
Benchmark latency_benchmark();

}  // namespace kerngauge::suites
