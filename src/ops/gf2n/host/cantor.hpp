// The points of the additive transform, in GF(2^64) modulo x^64 + x^4 + x^3 + x + 1.
#pragma once

#include <array>

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

/// Cantor's basis begins with 1, and has b^2 + b equal to the element before b.
class CantorPoints {
 public:
  static const CantorPoints& get();

  /// The sum of the basis's elements for the bits of an index under 2^24.
  Word operator[](std::size_t index) const {
    return by_byte_[0][index & 255] ^ by_byte_[1][index >> 8 & 255] ^ by_byte_[2][index >> 16];
  }

 private:
  CantorPoints();

  std::array<std::array<Word, 256>, 3> by_byte_{};
};

}  // namespace kerngauge::ops::gf2n
