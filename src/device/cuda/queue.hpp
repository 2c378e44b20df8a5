// CUDA's streams, and launching kernels on them.
#pragma once

#include "device/cuda/driver.hpp"

namespace kerngauge::device::cuda {

struct CudaKernel final : Kernel {
  CudaKernel(const Context& context, const Program& program)
      : module(context), block(program.block), pool_bytes(program.pool_bytes) {}

  Owned<Handle, &Driver::cuModuleUnload> module;
  Handle function = nullptr;
  unsigned block;
  unsigned pool_bytes;
};

std::shared_ptr<Queue> make_queue(Backend& backend, const Context& context);
Handle stream_of(Queue& queue);
const Context& context_of(Queue& queue);

std::unique_ptr<Binding> bind(const CudaKernel& kernel, const Geometry& geometry,
                              const OwnArguments& arguments);

}  // namespace kerngauge::device::cuda
