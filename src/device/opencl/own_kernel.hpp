// The launch of a user's kernel under OpenCL.
#pragma once

#include "device/opencl/queue.hpp"

namespace kerngauge::device::opencl {

std::unique_ptr<Binding> bind(const ClKernel& kernel, const Geometry& geometry,
                              const OwnArguments& arguments);

}  // namespace kerngauge::device::opencl
