// Every benchmark, in the order in which they run.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog catalog();

}  // namespace kerngauge::suites
