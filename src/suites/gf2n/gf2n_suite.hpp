// The benchmarks of arithmetic in GF(2^n).
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog gf2n_suite();

}  // namespace kerngauge::suites
