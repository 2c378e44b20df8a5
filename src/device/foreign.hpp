// Memory and streams that another library in the process owns, or is let into.
#pragma once

#include <kerngauge/stream.hpp>

#include "device/backend.hpp"

namespace kerngauge::device {

/// What a backend adds if its memory has addresses. OpenCL's has none.
class Addressable {
 public:
  /// All memory at once: an offset in it is an address. So foreign buffers that overlap are seen
  /// to, and are aligned as their offsets are.
  virtual Memory& address_space() = 0;
  /// From then on, any stream may be using that memory.
  virtual std::uintptr_t reveal(const Region& region) = 0;

 protected:
  ~Addressable() = default;
};

/// The buffer and its slices keep `owner`. Nothing waits for queued work when they let it go.
Buffer foreign_buffer(const Device& device, const void* data, std::size_t size,
                      const std::shared_ptr<const void>& owner);

/// As `foreign_buffer`, it throws Unsupported on OpenCL.
void* reveal(const Buffer& buffer);

}  // namespace kerngauge::device
