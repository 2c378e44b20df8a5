#include "device/cuda/memory.hpp"

namespace kerngauge::device::cuda {
namespace {

class PlainMemory final : public CudaMemory {
 public:
  PlainMemory(const Context& context, std::size_t size) : context_(context) {
    context.call(&Driver::cuMemAlloc_v2, &address_, size);
  }
  ~PlainMemory() override {
    // cuda.h says only that cuMemFree may wait for queued work.
    context_.release(&Driver::cuCtxSynchronize);
    context_.release(&Driver::cuMemFree_v2, address_);
  }

 private:
  Context context_;
};

class PooledMemory final : public CudaMemory {
 public:
  PooledMemory(const Context& context, Handle pool, Handle stream, std::size_t size)
      : context_(context) {
    home_ = stream;
    context.call(&Driver::cuMemAllocFromPoolAsync, &address_, size, pool, stream);
  }
  ~PooledMemory() override {
    if (has_strayed_) context_.release(&Driver::cuCtxSynchronize);
    context_.release(&Driver::cuMemFreeAsync, address_, home_);
  }

 private:
  Context context_;
};

}  // namespace

std::shared_ptr<Memory> plain_memory(const Context& context, std::size_t size) {
  return std::make_shared<PlainMemory>(context, size);
}

Handle make_pool(const Context& context, int device, std::uint64_t kept_bytes) {
  if (attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0) return nullptr;
  const PoolProperties properties{.kind = CU_MEM_ALLOCATION_TYPE_PINNED,
                                  .location_kind = CU_MEM_LOCATION_TYPE_DEVICE,
                                  .ordinal = device};
  Handle pool = nullptr;
  context.call(&Driver::cuMemPoolCreate, &pool, &properties);
  context.call(&Driver::cuMemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
               &kept_bytes);
  return pool;
}

std::shared_ptr<Memory> pooled_memory(const Context& context, Handle pool, Handle stream,
                                      std::size_t size) {
  return std::make_shared<PooledMemory>(context, pool, stream, size);
}

}  // namespace kerngauge::device::cuda
