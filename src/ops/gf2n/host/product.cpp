#include "ops/gf2n/host/product.hpp"

#include <algorithm>

#include "ops/gf2n/host/additive_simd.hpp"
#include "ops/gf2n/host/carryless_simd.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// `a` is the longer.
void multiply_by_karatsuba(ConstWordSpan a, ConstWordSpan b, WordSpan product) {
  const std::size_t half = (a.size() + 1) / 2;
  const auto middle_bit = static_cast<std::int64_t>(64 * half);
  if (b.size() <= half) {
    multiply(a.first(half), b, product.first(half + b.size()));
    std::ranges::fill(product.subspan(half + b.size()), 0);
    add_shifted(product, gf2n::product(a.subspan(half), b), middle_bit);
    return;
  }
  if (a.size() <= most_words_in_lanes) return carryless().multiply_in_lanes(a, b, product.data());
  Words room(4 * half);
  const WordSpan a_sum(room.data(), half);
  const WordSpan b_sum(room.data() + half, half);
  const WordSpan middle(room.data() + 2 * half, 2 * half);
  for (const auto& [total, factor] : {std::pair{a_sum, a}, {b_sum, b}}) {
    add_shifted(total, factor);
    add_shifted(total, factor.subspan(half));
  }
  system::in_parallel(3, 1, [&](std::uint64_t part, std::uint64_t /*one*/) {
    if (part == 0) multiply(a_sum, b_sum, middle);
    if (part == 1) multiply(a.first(half), b.first(half), product.first(2 * half));
    if (part == 2) multiply(a.subspan(half), b.subspan(half), product.subspan(2 * half));
  });
  add_shifted(middle, product);
  add_shifted(middle, product.subspan(2 * half));
  add_shifted(product, middle, middle_bit);
}

ConstWordSpan significant(ConstWordSpan a) { return a.first(words_for(bit_length(a))); }

}  // namespace

void multiply(ConstWordSpan a, ConstWordSpan b, WordSpan product) {
  if (a.size() < b.size()) std::swap(a, b);
  if (b.empty()) {
    std::ranges::fill(product, 0);
  } else if (b.size() < karatsuba_words) {
    carryless().multiply(a, b, product.data());
  } else if (b.size() < transform_words) {
    multiply_by_karatsuba(a, b, product);
  } else {
    multiply_by_transform(a, b, product);
  }
}

Words product(ConstWordSpan a, ConstWordSpan b) {
  a = significant(a);
  b = significant(b);
  if (a.size() < b.size()) std::swap(a, b);
  Words result(a.size() + b.size());
  // What a sparse modulus gives rise to is long, but only a few shifts.
  constexpr std::uint64_t few_terms = 8;
  if (b.size() >= karatsuba_words) {
    for (const auto& [sparse, other] : {std::pair{a, b}, {b, a}}) {
      if (term_count(sparse) > few_terms) continue;
      for (const std::uint64_t exponent : exponents_of(sparse)) {
        add_shifted(result, other, static_cast<std::int64_t>(exponent));
      }
      return result;
    }
  }
  multiply(a, b, result);
  return result;
}

Words series_quotient(ConstWordSpan a, ConstWordSpan b, std::uint64_t count) {
  // Newton's step, r (2 - b r), is b r^2 in characteristic 2.
  Words reciprocal{1};
  for (std::uint64_t known = 1; known < count;) {
    known = std::min(2 * known, count);
    Words square(2 * reciprocal.size());
    carryless().square(reciprocal, square.data());
    reciprocal = window(product(window(square, 0, known), window(b, 0, known)), 0, known);
  }
  return window(product(window(a, 0, count), reciprocal), 0, count);
}

}  // namespace kerngauge::ops::gf2n
