// Holding a spec's arguments against what the compiled kernels take.
#pragma once

#include "suites/kernel/configuration.hpp"

namespace kerngauge::suites::kernel {

using InterfaceOf = std::function<const device::Interface&(const Launch&)>;

/// Throws InvalidArgument with the place of the first argument that does not fit. Gives a warning
/// for each constant that a kernel reads and that nothing fills.
std::vector<std::string> check_signatures(const Configuration& configuration,
                                          const InterfaceOf& interface_of);

/// The parameters that take the step's arguments. OpenCL's `local` pointers and samplers take none.
std::vector<device::Parameter> argument_parameters(const device::Interface& interface);

}  // namespace kerngauge::suites::kernel
