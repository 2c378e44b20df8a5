// How much device memory a call may take for data on its way through.
#pragma once

#include <algorithm>
#include <kerngauge/device.hpp>

#include "system/sizes.hpp"

namespace kerngauge::ops {

/// Whole blocks of any cipher.
inline std::uint64_t staging_bytes(const DeviceInfo& device) {
  return std::min(128 * MiB, device.max_buffer_bytes / 16 * 16);
}

}  // namespace kerngauge::ops
