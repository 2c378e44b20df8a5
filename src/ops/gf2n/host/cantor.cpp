#include "ops/gf2n/host/cantor.hpp"

#include <bit>

namespace kerngauge::ops::gf2n {
namespace {

/// Solves b^2 + b = c, which is linear in b.
class QuadraticSolver {
 public:
  QuadraticSolver() {
    const auto times_x = [](Word a) { return a << 1 ^ (a >> 63) * 0x1b; };
    for (Word b = 1, square = 1; b != 0; b <<= 1, square = times_x(times_x(square))) {
      const Row row = reduced({square ^ b, b});
      if (row.image != 0) by_top_bit_[std::bit_width(row.image) - 1] = row;
    }
  }

  Word operator()(Word c) const { return reduced({c, 0}).source; }

 private:
  struct Row {
    Word image = 0;
    Word source = 0;
  };

  [[nodiscard]] Row reduced(Row row) const {
    for (std::size_t bit = 64; bit-- != 0;) {
      if ((row.image >> bit & 1) == 0) continue;
      row.image ^= by_top_bit_[bit].image;
      row.source ^= by_top_bit_[bit].source;
    }
    return row;
  }

  std::array<Row, 64> by_top_bit_{};
};

}  // namespace

const CantorPoints& CantorPoints::get() {
  static const CantorPoints points;
  return points;
}

CantorPoints::CantorPoints() {
  const QuadraticSolver solve;
  Word element = 1;
  for (auto& sums : by_byte_) {
    for (std::size_t bit = 1; bit < sums.size(); bit *= 2, element = solve(element)) {
      for (std::size_t i = 0; i < bit; ++i) sums[bit + i] = sums[i] ^ element;
    }
  }
}

}  // namespace kerngauge::ops::gf2n
