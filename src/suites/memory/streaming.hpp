// The benchmarks that pass once over arrays far larger than any cache.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

/// read, write, copy and triad.
Catalog streaming_benchmarks();
Benchmark roofline_benchmark();

}  // namespace kerngauge::suites
