#include "device/foreign.hpp"

#include <kerngauge/error.hpp>

namespace kerngauge::device {

Buffer foreign_buffer(const Device& device, const void* data, std::size_t size,
                      const std::shared_ptr<const void>& owner) {
  Memory* space = device.backend().address_space();
  if (space == nullptr)
    throw Unsupported(device.info().id + " shares no memory with other libraries; cuda and cpu do");
  return {device, {owner, space}, reinterpret_cast<std::uintptr_t>(data), size};
}

void* reveal(const Buffer& buffer) {
  const Region region = buffer.region();
  region.memory->expose();
  return reinterpret_cast<void*>(region.memory->address().value() + region.offset);
}

}  // namespace kerngauge::device
