// AES's round keys and first look-up table, in the forms that aes.cl takes.
#pragma once

#include <array>
#include <cstdint>
#include <kerngauge/buffer.hpp>

namespace kerngauge::aes {

constexpr unsigned rounds_for(std::size_t key_bytes) {
  return static_cast<unsigned>(key_bytes / 4 + 6);
}

struct Keys {
  std::array<std::array<std::uint32_t, 4>, 15> round{};
  std::array<std::uint32_t, 8> planes{};
};

/// For decryption, the keys of FIPS 197's equivalent inverse cipher, in the order of their use.
Keys schedule(ConstByteSpan key, bool decrypt);

/// What each value of a byte in row 0 adds to its column.
std::array<std::uint32_t, 256> first_table(bool decrypt);

}  // namespace kerngauge::aes
