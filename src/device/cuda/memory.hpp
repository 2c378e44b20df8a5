// Memory on a GPU: from the driver, or from a pool in the order of one stream.
#pragma once

#include <atomic>

#include "device/backend.hpp"
#include "device/cuda/driver.hpp"

namespace kerngauge::device::cuda {

class CudaMemory : public Memory {
 public:
  /// Every use goes through here, so that pooled memory knows when it has left its stream.
  Address& address_on(Handle stream) {
    if (stream != home_) expose();
    return address_;
  }
  [[nodiscard]] std::optional<std::uintptr_t> address() const final { return address_; }
  void expose() final { has_strayed_.store(true, std::memory_order_relaxed); }

 protected:
  Address address_ = 0;
  Handle home_ = nullptr;
  std::atomic<bool> has_strayed_ = false;
};

inline Address address_of(const Region& region, Handle stream = nullptr) {
  return static_cast<CudaMemory*>(region.memory)->address_on(stream) + region.offset;
}

/// Making and freeing it both wait for the device.
std::shared_ptr<Memory> plain_memory(const Context& context, std::size_t size);

/// A pool of our own, so that other libraries' settings stay as they are; null if the device has
/// none. It keeps up to `kept_bytes` when idle, which the driver takes back if the process runs
/// short.
Handle make_pool(const Context& context, int device, std::uint64_t kept_bytes);

/// Neither waits, unless another stream has used the memory.
std::shared_ptr<Memory> pooled_memory(const Context& context, Handle pool, Handle stream,
                                      std::size_t size);

}  // namespace kerngauge::device::cuda
