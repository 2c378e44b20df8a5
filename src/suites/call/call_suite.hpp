// What a call costs from Python, from C++ and as a bare launch.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog call_suite();

}  // namespace kerngauge::suites
