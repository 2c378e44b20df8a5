#include "ops/gf2n/host/words.hpp"

#include <algorithm>
#include <bit>

namespace kerngauge::ops::gf2n {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Runs of 2^step ones and as many zeros, ones first.
constexpr Word stripes(unsigned step) { return ~Word{0} / ((Word{1} << (1U << step)) + 1); }

}  // namespace

std::uint64_t bit_length(ConstWordSpan a) {
  while (!a.empty() && a.back() == 0) a = a.first(a.size() - 1);
  return a.empty() ? 0 : 64 * a.size() - static_cast<unsigned>(std::countl_zero(a.back()));
}

std::uint64_t term_count(ConstWordSpan a) {
  std::uint64_t count = 0;
  for (const Word word : a) count += static_cast<unsigned>(std::popcount(word));
  return count;
}

std::vector<std::uint64_t> exponents_of(ConstWordSpan a) {
  std::vector<std::uint64_t> exponents;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (Word rest = a[i]; rest != 0; rest &= rest - 1) {
      exponents.push_back(64 * i + static_cast<unsigned>(std::countr_zero(rest)));
    }
  }
  return exponents;
}

void add_shifted(WordSpan sum, ConstWordSpan a, std::int64_t shift) {
  // Word i of `a` lands on words i + whole and i + whole + 1.
  const std::int64_t whole = shift >> 6;
  const unsigned part = shift & 63;
  Word* const to = sum.data();
  const Word* const from = a.data();
  const std::int64_t end = std::min(std::ssize(sum), std::ssize(a) + whole);
  if (part == 0) {
    for (std::int64_t i = std::max<std::int64_t>(whole, 0); i < end; ++i) to[i] ^= from[i - whole];
    return;
  }
  if (whole >= 0 && whole < end) to[whole] ^= from[0] << part;
  for (std::int64_t i = std::max<std::int64_t>(whole + 1, 0); i < end; ++i) {
    to[i] ^= from[i - whole] << part | from[i - whole - 1] >> (64 - part);
  }
  if (!a.empty() && end >= 0 && end < std::ssize(sum)) to[end] ^= a.back() >> (64 - part);
}

void truncate(WordSpan a, std::uint64_t count) {
  if (count / 64 >= a.size()) return;
  a[count / 64] &= (Word{1} << count % 64) - 1;
  std::ranges::fill(a.subspan(count / 64 + 1), 0);
}

Words trimmed(Words a) {
  a.resize(words_for(bit_length(a)));
  return a;
}

Words sum_of_powers(std::span<const std::uint64_t> exponents) {
  Words a(exponents.empty() ? 0 : std::ranges::max(exponents) / 64 + 1);
  for (const std::uint64_t exponent : exponents) a[exponent / 64] ^= Word{1} << exponent % 64;
  return a;
}

Words sum(ConstWordSpan a, ConstWordSpan b) {
  Words total = window(a, 0, 64 * std::max(a.size(), b.size()));
  add_shifted(total, b);
  return total;
}

Words window(ConstWordSpan a, std::int64_t first, std::uint64_t count) {
  Words part(words_for(count));
  add_shifted(part, a, -first);
  truncate(part, count);
  return part;
}

Words reversed(ConstWordSpan a, std::uint64_t count) {
  Words mirror = window(a, -static_cast<std::int64_t>(-count % 64), 64 * words_for(count));
  std::ranges::reverse(mirror);
  for (Word& word : mirror) {
    for (unsigned step = 0; step < 6; ++step) {
      word = (word & stripes(step)) << (1U << step) | (word >> (1U << step) & stripes(step));
    }
  }
  return mirror;
}

Words every_other_bit(ConstWordSpan a, unsigned parity) {
  Words half((a.size() + 1) / 2);
  for (std::size_t i = 0; i < a.size(); ++i) {
    Word word = a[i] >> parity & stripes(0);
    for (unsigned step = 0; step < 5; ++step)
      word = (word | word >> (1U << step)) & stripes(step + 1);
    half[i / 2] |= word << 32 * (i % 2);
  }
  return half;
}

Words words_of(std::span<const std::uint8_t> bytes) {
  Words a(words_for(8 * bytes.size()));
  std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(a.data()));
  return a;
}

std::optional<std::size_t> first_with_bits(std::span<const std::uint8_t> packed, std::size_t each,
                                           std::uint64_t bit) {
  for (std::size_t first = 0; bit < 8 * each && first < packed.size(); first += each) {
    unsigned bits = packed[first + bit / 8] >> bit % 8;
    for (std::size_t at = bit / 8 + 1; at < each; ++at) bits |= packed[first + at];
    if (bits != 0) return first / each;
  }
  return std::nullopt;
}

}  // namespace kerngauge::ops::gf2n
