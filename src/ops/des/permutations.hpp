// Where FIPS 46-3's permutations put each bit. Places count from 0.
#pragma once

#include <array>
#include <cstdint>

namespace kerngauge::des {

/// After the initial permutation, of bit i of a block read as a little-endian word.
inline constexpr auto place_of_bit = [] {
  std::array<std::uint8_t, 64> places{};
  for (std::uint8_t place = 0; place < 64; ++place) {
    const unsigned row = place / 8;
    // The standard counts from the top of each byte.
    places[(8 * (7 - place % 8) + (row < 4 ? 2 * row + 1 : 2 * row - 8)) ^ 7] = place;
  }
  return places;
}();

/// After P, of the S-boxes' output i.
inline constexpr auto place_of_output = [] {
  constexpr std::array p{16, 7, 20, 21, 29, 12, 28, 17, 1,  15, 23, 26, 5,  18, 31, 10,
                         2,  8, 24, 14, 32, 27, 3,  9,  19, 13, 30, 6,  22, 11, 4,  25};
  std::array<std::uint8_t, 32> places{};
  for (std::uint8_t place = 0; place < 32; ++place) places[p[place] - 1] = place;
  return places;
}();

}  // namespace kerngauge::des
