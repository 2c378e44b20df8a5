// Polynomials over GF(2) as words: bit i of the whole is the coefficient of x^i.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>
#include "system/bytes.hpp"

namespace kerngauge::ops::gf2n {

using Word = std::uint64_t;
using Words = std::vector<Word>;
using WordSpan = std::span<Word>;
using ConstWordSpan = std::span<const Word>;

constexpr std::uint64_t words_for(std::uint64_t bits) { return (bits + 63) / 64; }

/// 1, 2 or 4, then whole words.
constexpr std::uint64_t element_bytes_for(std::uint64_t bits) {
  return bits > 32 ? 8 * words_for(bits) : std::bit_ceil((bits + 7) / 8);
}

/// The degree plus one, and 0 for zero.
std::uint64_t bit_length(ConstWordSpan a);
std::uint64_t term_count(ConstWordSpan a);
/// Those of its terms, lowest first.
std::vector<std::uint64_t> exponents_of(ConstWordSpan a);

inline bool bit(ConstWordSpan a, std::uint64_t i) {
  return i / 64 < a.size() && (a[i / 64] >> i % 64 & 1) != 0;
}

/// Adds a * x^shift to `sum`, less what falls off either end. The two lie apart.
void add_shifted(WordSpan sum, ConstWordSpan a, std::int64_t shift = 0);
/// Clears the bits from `count` on.
void truncate(WordSpan a, std::uint64_t count);

/// Without high words that are zero.
Words trimmed(Words a);
Words sum_of_powers(std::span<const std::uint64_t> exponents);
Words sum(ConstWordSpan a, ConstWordSpan b);
/// `count` bits from bit `first` on, which may be negative.
Words window(ConstWordSpan a, std::int64_t first, std::uint64_t count);
/// The lowest `count` bits, last first.
Words reversed(ConstWordSpan a, std::uint64_t count);
/// Bits `parity`, `parity` + 2 and so on, closed up.
Words every_other_bit(ConstWordSpan a, unsigned parity);

using system::bytes_of;
Words words_of(std::span<const std::uint8_t> bytes);

/// Of elements of `each` bytes, the index of the first that has bit `bit` or a higher one.
std::optional<std::size_t> first_with_bits(std::span<const std::uint8_t> packed, std::size_t each,
                                           std::uint64_t bit);

}  // namespace kerngauge::ops::gf2n
