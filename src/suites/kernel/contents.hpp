// What a configuration's arrays hold before a launch, and what its outputs should hold after it.
#pragma once

#include "measure/judge/input_sets.hpp"
#include "suites/kernel/configuration.hpp"

namespace kerngauge::suites::kernel {

/// Holds each file's kind and size against its array. Throws InvalidArgument with the place.
void check_files(const Configuration& configuration);

/// One for each argument that is an array, in the spec's order.
std::vector<measure::Operand> operands_of(const Configuration& configuration);

/// The values of those operands in one input set. Throws InvalidArgument with the place.
measure::Contents contents_of(const Configuration& configuration, std::uint64_t seed, unsigned set);

}  // namespace kerngauge::suites::kernel
