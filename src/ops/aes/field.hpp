// Arithmetic in AES's field, GF(2^8), and the S-box that FIPS 197 defines with it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace kerngauge::aes {

constexpr std::uint8_t multiply(std::uint8_t a, std::uint8_t b) {
  unsigned product = 0;
  for (int bit = 7; bit >= 0; --bit) {
    product = (product << 1) ^ ((product >> 7) * 0x11b) ^ (((b >> bit) & 1U) * a);
  }
  return static_cast<std::uint8_t>(product);
}

constexpr std::uint8_t power(std::uint8_t base, unsigned exponent) {
  std::uint8_t result = 1;
  for (; exponent != 0; exponent >>= 1, base = multiply(base, base)) {
    if ((exponent & 1) != 0) result = multiply(result, base);
  }
  return result;
}

constexpr std::uint8_t inverse(std::uint8_t x) { return power(x, 254); }

using ByteTable = std::array<std::uint8_t, 256>;

inline constexpr ByteTable sbox = [] {
  ByteTable table{};
  for (unsigned x = 0; x < 256; ++x) {
    const std::uint8_t y = inverse(static_cast<std::uint8_t>(x));
    table[x] = y ^ std::rotl(y, 1) ^ std::rotl(y, 2) ^ std::rotl(y, 3) ^ std::rotl(y, 4) ^ 0x63;
  }
  return table;
}();

inline constexpr ByteTable inverse_sbox = [] {
  ByteTable table{};
  for (unsigned x = 0; x < 256; ++x) table[sbox[x]] = static_cast<std::uint8_t>(x);
  return table;
}();

}  // namespace kerngauge::aes
