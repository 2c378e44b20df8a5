// The padding that ends a message, for the engines of compression_simd.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cstdint>

#include "ops/hash/constants.hpp"

namespace kerngauge::ops {

/// How to make a block from 64 bytes of memory. By default, it is those bytes.
struct Block {
  std::size_t pieces = 4;  ///< Of 16 bytes; no others are read.
  bool padded = false;
  /// The words of the last piece keep these bits, and then the padding is added to all.
  std::array<std::uint32_t, 4> mask{};
  std::array<std::uint32_t, 16> padding{};
};

/// Pads the last `length % 64` bytes of a message, which lie in 128 that are otherwise zeros. Gives
/// the number of blocks that they then fill.
inline std::uint64_t pad(std::uint8_t* tail, std::uint64_t length, bool big_endian) {
  const std::uint64_t blocks = padded_blocks(length % 64);
  tail[length % 64] = 0x80;
  (big_endian ? boost::endian::store_big_u64 : boost::endian::store_little_u64)(
      tail + 64 * blocks - 8, 8 * length);
  return blocks;
}

/// The one or two blocks after the whole ones, for any message of this length.
inline std::array<Block, 2> last_blocks(std::uint64_t length, bool big_endian) {
  const auto word_at = big_endian ? boost::endian::load_big_u32 : boost::endian::load_little_u32;
  std::array<Block, 2> blocks{{{(length % 64 + 15) / 16, true}, {0, true}}};
  std::array<std::uint8_t, 128> tail{};
  pad(tail.data(), length, big_endian);
  for (std::size_t i = 0; i < 32; ++i) blocks[i / 16].padding[i % 16] = word_at(&tail[4 * i]);
  std::array<std::uint8_t, 16> kept{};
  std::fill_n(kept.begin(), (length + 15) % 16 + 1, 0xff);
  for (std::size_t i = 0; i < 4; ++i) blocks[0].mask[i] = word_at(&kept[4 * i]);
  return blocks;
}

}  // namespace kerngauge::ops
