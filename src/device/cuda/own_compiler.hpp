// Choosing the compiler for a user's CUDA source. It needs no GPU.
#pragma once

#include "device/cuda/nvrtc.hpp"

namespace kerngauge::device::cuda {

/// Compiles with NVRTC, or with nvcc where the source asks for it or NVRTC refuses the source. Only
/// nvcc takes PTX. Throws CompileError, or Unsupported if the kernel cannot fit the device.
OwnCode compile_own(const Program& program, const DeviceInfo& device, const Nvrtc& nvrtc,
                    int driver_version);

}  // namespace kerngauge::device::cuda
