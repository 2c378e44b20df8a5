// The benchmarks of transfers and launches.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog link_suite();

}  // namespace kerngauge::suites
