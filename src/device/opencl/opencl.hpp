// Any OpenCL 1.2 device, through the system's loader.
#pragma once

#include "device/backend.hpp"

namespace kerngauge::device::opencl {

Survey survey();
std::shared_ptr<Backend> open(const DeviceInfo& info);

}  // namespace kerngauge::device::opencl
