// What a user's OpenCL kernel takes.
#pragma once

#include "device/opencl/queue.hpp"

namespace kerngauge::device::opencl {

/// The kernel's source with more text at its end, built; or nothing if that does not compile.
using Rebuild = std::function<std::optional<cl::Program>(const std::string& more)>;

/// The kernel must have been built with -cl-kernel-arg-info. A driver tells a type only by its
/// name. `rebuild` is called, once, if any name is the user's own.
std::vector<Parameter> parameters_of(const cl::Kernel& kernel, const Rebuild& rebuild);

}  // namespace kerngauge::device::opencl
