// Working out a formula for every element of an array, across threads.
#pragma once

#include <functional>

#include "suites/kernel/calculator.hpp"

namespace kerngauge::suites::kernel {

/// Calls `take(first, values)` from many threads, with the formula's value for each `i` from
/// `first` on, until all of `count` are done. Calls such as `sum(x)` are worked out once,
/// beforehand. Throws InvalidArgument with the formula's place.
void for_each_element(const Formula& formula, std::uint64_t count, Variables variables,
                      const ArraysByName& arrays,
                      const std::function<void(std::uint64_t, std::span<const double>)>& take);

/// Whether the formula has one value whatever the element and the arrays.
bool is_constant(const Formula& formula, const Spec& spec);

}  // namespace kerngauge::suites::kernel
