// NVIDIA GPUs, through the driver API and NVRTC.
#pragma once

#include "device/backend.hpp"

namespace kerngauge::device::cuda {

Survey survey();
std::shared_ptr<Backend> open(const DeviceInfo& info);

/// The kernel behind `Queue::shut_gate`.
Program gate_program();

/// The properties that kernels are specialised on, for an architecture with no GPU at hand.
DeviceInfo typical_device(unsigned compute_capability);

}  // namespace kerngauge::device::cuda
