// A user's kernel under OpenCL: what it takes, and its launch.
#pragma once

#include "device/opencl/queue.hpp"

namespace kerngauge::device::opencl {

/// It was built with -cl-kernel-arg-info.
std::vector<Parameter> parameters_of(const cl::Kernel& kernel);

std::unique_ptr<Binding> bind(const ClKernel& kernel, const Geometry& geometry,
                              const OwnArguments& arguments);

}  // namespace kerngauge::device::opencl
