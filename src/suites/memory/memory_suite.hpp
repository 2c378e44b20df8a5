// The benchmarks of memory's speed and latency, level by level.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog memory_suite();

}  // namespace kerngauge::suites
