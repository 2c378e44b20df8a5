// CUDA's streams, and launching kernels on them.
#pragma once

#include "device/cuda/driver.hpp"

namespace kerngauge::device::cuda {

using Module = Owned<Handle, &Driver::cuModuleUnload>;

struct CudaKernel final : Kernel {
  explicit CudaKernel(const Program& program)
      : block(program.block), pool_bytes(program.pool_bytes) {}

  std::shared_ptr<Module> module;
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
