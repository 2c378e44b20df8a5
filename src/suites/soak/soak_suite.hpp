// Long, unbroken loads in which every launch is checked. `kerngauge check` runs them.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

/// `others` has the `arith` suite.
Catalog soak_suite(const Catalog& others);

/// `subject` again and again. Its workload is a BatchWorkload whose output never varies.
Benchmark arithmetic_soak(Benchmark subject);
Benchmark memory_soak();

}  // namespace kerngauge::suites
