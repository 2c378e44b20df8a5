// The names of the block ciphers and their modes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kerngauge::ops {

/// The key's length picks the member: AES-128 to AES-256, or DES and the two kinds of 3DES.
enum class Family : std::uint8_t { aes, des };
enum class Mode : std::uint8_t { encrypt, decrypt, ctr };

constexpr std::size_t block_bytes(Family family) { return family == Family::aes ? 16 : 8; }

}  // namespace kerngauge::ops
