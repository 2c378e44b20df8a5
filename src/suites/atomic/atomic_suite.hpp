// Atomic additions and compare-and-swaps, from no contention to one address.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog atomic_suite();

}  // namespace kerngauge::suites
