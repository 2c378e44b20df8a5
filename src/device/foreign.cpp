#include "device/foreign.hpp"

#include "device/operands.hpp"

namespace kerngauge::device {
namespace {

Memory& address_space_of(const Device& device) {
  if (Memory* space = device.backend().address_space()) return *space;
  throw Unsupported(device.info().id + " shares no memory with other libraries; cuda and cpu do");
}

}  // namespace

Buffer foreign_buffer(const Device& device, const void* data, std::size_t size,
                      const std::shared_ptr<const void>& owner) {
  return {device, {owner, &address_space_of(device)}, reinterpret_cast<std::uintptr_t>(data), size};
}

void* reveal(const Buffer& buffer) {
  address_space_of(buffer.device());
  buffer.region().memory->expose();
  return reinterpret_cast<void*>(extent(buffer).offset);
}

}  // namespace kerngauge::device
