// The host as a device. It runs no kernel text, and its queue does each call at once.
#pragma once

#include "device/backend.hpp"

namespace kerngauge::device::cpu {

Survey survey();
std::shared_ptr<Backend> open(const DeviceInfo& info);

/// The bytes of a region of this device.
ByteSpan bytes(const Region& region);

}  // namespace kerngauge::device::cpu
