// The latency of one instruction that waits for the one before it.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog cycles_suite();

}  // namespace kerngauge::suites
