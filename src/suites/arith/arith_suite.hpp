// The benchmarks of arithmetic's peaks.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog arith_suite();

}  // namespace kerngauge::suites
