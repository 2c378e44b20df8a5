#include "device/foreign.hpp"

#include <kerngauge/error.hpp>

namespace kerngauge::device {
namespace {

Addressable& addressable(const Device& device) {
  if (auto* backend = dynamic_cast<Addressable*>(&device.backend())) return *backend;
  throw Unsupported(device.info().id + " shares no memory with other libraries; cuda and cpu do");
}

}  // namespace

Buffer foreign_buffer(const Device& device, const void* data, std::size_t size,
                      const std::shared_ptr<const void>& owner) {
  return {device,
          {owner, &addressable(device).address_space()},
          reinterpret_cast<std::uintptr_t>(data),
          size};
}

void* reveal(const Buffer& buffer) {
  return reinterpret_cast<void*>(addressable(buffer.device()).reveal(buffer.region()));
}

}  // namespace kerngauge::device
