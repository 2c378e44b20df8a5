// Reductions, scans and broadcasts within a warp, within a block, and over a whole array.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog group_suite();

}  // namespace kerngauge::suites
