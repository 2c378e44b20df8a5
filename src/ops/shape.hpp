// What the operations share in planning a kernel launch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "device/launch.hpp"
#include "system/sizes.hpp"

namespace kerngauge::ops {

using device::Launch;

/// The `one` of the prelude's multiply-pipe functions.
inline constexpr std::uint32_t opaque_one = 1;

/// A launch shape that replaces the tuned one. Every kernel strides, so any grid is right.
struct Shape {
  std::optional<unsigned> block;  ///< A multiple of 32.
  std::optional<unsigned> grid;
  std::optional<unsigned> streams;  ///< For calls on host memory.
};

/// Threads a block: `on_gpu` if the device can, and few on a processor, where a block is a loop.
inline unsigned block_threads(const DeviceInfo& device, const Shape& shape, unsigned on_gpu) {
  const unsigned most = std::max(device.max_block_threads / 32, 1U) * 32;
  return shape.block.value_or(std::min(device.is_gpu ? on_gpu : 64, most));
}

/// Blocks in the grid: as many as `needed`, up to `per_unit` for each compute unit.
inline unsigned grid_blocks(const DeviceInfo& device, const Shape& shape, std::uint64_t needed,
                            unsigned per_unit) {
  const std::uint64_t most = std::uint64_t{device.compute_units} * per_unit;
  return shape.grid.value_or(static_cast<unsigned>(std::min(needed, most)));
}

/// A block for each `each` items, as far as a grid can go.
inline unsigned grid_for(const Shape& shape, std::uint64_t items, std::uint64_t each) {
  return shape.grid.value_or(
      static_cast<unsigned>(std::clamp<std::uint64_t>(divide_up(items, each), 1, 1U << 21)));
}

/// The size of a circuit from tools/circuits.
constexpr double gates_in(const device::KernelFile& circuit) {
  double gates = 0;
  for (auto at = circuit.text.find("KG_GATE"); at != std::string_view::npos; ++gates) {
    at = circuit.text.find("KG_GATE", at + 1);
  }
  return gates;
}

}  // namespace kerngauge::ops
