// What one more operation or byte costs. docs/energy.md gives the method.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

/// Made of the benchmarks in `others`.
Catalog energy_suite(const Catalog& others);

}  // namespace kerngauge::suites
