// A row of 64 * Words bits: a truth table, or a set of signals.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace circuits {

template <unsigned Words>
struct Bits {
  static constexpr unsigned size = 64 * Words;
  std::array<std::uint64_t, Words> word{};

  /// The row whose bit i is the lowest bit of `f(i)`.
  static Bits of(auto f) {
    Bits bits;
    for (unsigned i = 0; i < size; ++i) {
      if ((f(i) & 1) != 0) bits.set(i);
    }
    return bits;
  }

  void set(unsigned i) { word[i / 64] |= std::uint64_t{1} << (i % 64); }
  [[nodiscard]] bool test(unsigned i) const { return ((word[i / 64] >> (i % 64)) & 1) != 0; }

  [[nodiscard]] bool any() const {
    std::uint64_t all = 0;
    for (const auto w : word) all |= w;
    return all != 0;
  }

  [[nodiscard]] unsigned count() const {
    int total = 0;
    for (const auto w : word) total += std::popcount(w);
    return static_cast<unsigned>(total);
  }

  /// The lowest member of a row that has one.
  [[nodiscard]] unsigned first() const {
    unsigned i = 0;
    while (i + 1 < Words && word[i] == 0) ++i;
    return 64 * i + static_cast<unsigned>(std::countr_zero(word[i]));
  }

  /// Removes the lowest member and returns it.
  unsigned pop() {
    const unsigned i = first();
    word[i / 64] &= word[i / 64] - 1;
    return i;
  }

  friend Bits operator&(Bits a, const Bits& b) {
    for (unsigned i = 0; i < Words; ++i) a.word[i] &= b.word[i];
    return a;
  }
  friend Bits operator|(Bits a, const Bits& b) {
    for (unsigned i = 0; i < Words; ++i) a.word[i] |= b.word[i];
    return a;
  }
  friend Bits operator^(Bits a, const Bits& b) {
    for (unsigned i = 0; i < Words; ++i) a.word[i] ^= b.word[i];
    return a;
  }
  friend Bits operator~(Bits a) {
    for (auto& w : a.word) w = ~w;
    return a;
  }
  friend bool operator==(const Bits&, const Bits&) = default;

  [[nodiscard]] Bits flipped_if(bool flip) const {
    Bits result = *this;
    for (auto& w : result.word) w ^= flip ? ~std::uint64_t{0} : 0;
    return result;
  }
};

/// Transposes the first `rows` rows of a square matrix, a 64 x 64 tile at a time.
template <unsigned Words>
void transpose(const std::array<Bits<Words>, 64 * Words>& in, unsigned rows,
               std::array<Bits<Words>, 64 * Words>& out) {
  for (unsigned down = 0; 64 * down < rows; ++down) {
    for (unsigned across = 0; across < Words; ++across) {
      std::array<std::uint64_t, 64> tile{};
      for (unsigned i = 0; i < 64; ++i) tile[i] = in[64 * down + i].word[across];
      std::uint64_t mask = 0xffffffff;
      for (unsigned step = 32; step != 0; step /= 2, mask ^= mask << step) {
        for (unsigned base = 0; base < 64; base += 2 * step) {
          for (unsigned i = base; i < base + step; ++i) {
            const std::uint64_t moved = ((tile[i] >> step) ^ tile[i + step]) & mask;
            tile[i] ^= moved << step;
            tile[i + step] ^= moved;
          }
        }
      }
      for (unsigned i = 0; i < 64; ++i) out[64 * across + i].word[down] = tile[i];
    }
  }
}

}  // namespace circuits
