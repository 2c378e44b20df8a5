// Math functions: the speed and the error of each variant. docs/math.md describes the rows.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog math_suite();

}  // namespace kerngauge::suites
