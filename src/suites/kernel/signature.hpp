// Holding a spec's arguments against what the compiled kernel takes.
#pragma once

#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

/// Throws InvalidArgument with the place of the first that differs.
void check_signature(const Spec& spec, const Call& call,
                     const std::vector<device::Parameter>& parameters);

}  // namespace kerngauge::suites::kernel
