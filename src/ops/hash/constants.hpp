// The hash functions' constants, computed from their definitions.
#pragma once

#include <array>
#include <cstdint>

namespace kerngauge::ops {

struct HashConstants {
  std::array<std::uint32_t, 64> md5_rounds;
  std::array<std::uint32_t, 4> sha1_rounds;
  std::array<std::uint32_t, 64> sha256_rounds;
  std::array<std::uint32_t, 8> sha256_state;
  /// MD5's is the first four.
  std::array<std::uint32_t, 5> sha1_state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476,
                                          0xc3d2e1f0};
};

const HashConstants& hash_constants();

constexpr std::uint64_t padded_blocks(std::uint64_t length) { return (length + 8) / 64 + 1; }

}  // namespace kerngauge::ops
