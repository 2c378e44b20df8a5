// Reads that are strided, misaligned or random, in device memory and in shared memory.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog pattern_benchmarks();

}  // namespace kerngauge::suites
