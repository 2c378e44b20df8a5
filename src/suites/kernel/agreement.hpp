// Holding an output against what it should be.
#pragma once

#include "results/results.hpp"
#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

/// Exact means equal to the expected value rounded to the output's type. A NaN equals a NaN.
bool agrees(const Values& got, const Values& expected, std::uint64_t i, const Tolerance& tolerance);

/// Adds every element to the check. The two have one size.
void compare(const Argument& output, const Values& got, const Values& expected,
             results::Check& check);

}  // namespace kerngauge::suites::kernel
