// NVIDIA GPUs, through the driver API and NVRTC.
#pragma once

#include <kerngauge/stream.hpp>

#include "device/backend.hpp"

namespace kerngauge::device::cuda {

Survey survey();
std::shared_ptr<Backend> open(const DeviceInfo& info);

/// A CUstream of the device's primary context, which stays its owner's; and the other way.
Stream foreign_stream(const Device& device, std::uintptr_t handle);
std::uintptr_t handle_of(const Stream& stream);

/// The kernel behind `Queue::shut_gate`.
Program gate_program();

/// The properties that kernels are specialised on, for an architecture with no GPU at hand.
DeviceInfo typical_device(unsigned compute_capability);

}  // namespace kerngauge::device::cuda
