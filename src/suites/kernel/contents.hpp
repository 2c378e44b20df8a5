// What a configuration's arrays hold before a launch, and what its outputs should hold after it.
#pragma once

#include "suites/kernel/configuration.hpp"

namespace kerngauge::suites::kernel {

/// One for each argument.
struct Contents {
  std::vector<std::optional<Values>> filled;
  std::vector<std::optional<Values>> expected;
};

/// Holds each file's type and size against its array. Throws InvalidArgument with the place.
void check_files(const Spec& spec, const Configuration& configuration);

/// Throws likewise.
Contents contents_of(const Spec& spec, const Configuration& configuration, std::uint64_t seed);

}  // namespace kerngauge::suites::kernel
