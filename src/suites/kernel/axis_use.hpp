// What the axes of a spec reach: its arrays, its job, or nothing at all.
#pragma once

#include "suites/kernel/syntax.hpp"

namespace kerngauge::suites::kernel {

/// The axes on which the arrays and their expected values depend.
Names data_axes(const Spec& spec);

/// Those that change the job, and not how it is done. docs/sweeps.md has the rule.
std::vector<std::string> problem_axes(const Spec& spec);

/// A warning for each axis that cannot do what its writer must have meant.
std::vector<std::string> idle_axis_warnings(const Spec& spec);

}  // namespace kerngauge::suites::kernel
