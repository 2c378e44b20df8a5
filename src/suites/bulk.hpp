// What the suites of bulk work share: the sizes of their data.
#pragma once

#include <algorithm>
#include <bit>
#include <kerngauge/device.hpp>

#include "system/sizes.hpp"

namespace kerngauge::suites {

/// A power of two: enough for each compute unit that a launch's start and end do not show, within
/// 1 GiB and what the device holds with ease.
inline std::uint64_t default_bytes(const DeviceInfo& device, std::uint64_t per_unit) {
  return std::bit_floor(std::min({std::bit_ceil(device.compute_units * per_unit), GiB,
                                  device.max_buffer_bytes / 2, device.memory_bytes / 8}));
}

/// The classic self-test takes 2^22 blocks of 16 bytes.
inline constexpr std::uint64_t self_test_blocks = 1U << 22;

}  // namespace kerngauge::suites
