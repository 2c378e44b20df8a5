#include "ops/gf2n/host/modulus.hpp"

#include <algorithm>

#include "ops/gf2n/host/carryless_simd.hpp"
#include "ops/gf2n/host/euclid.hpp"
#include "ops/gf2n/host/product.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// Calls `work(part, first_bit)` on parts of the words, on all threads if they are many.
void in_parts(WordSpan words, const auto& work) {
  constexpr std::size_t at_once = 4096;
  if (words.size() <= at_once) return work(words, 0);
  system::in_parallel(words.size(), at_once, [&](std::uint64_t first, std::uint64_t count) {
    work(words.subspan(first, count), static_cast<std::int64_t>(64 * first));
  });
}

}  // namespace

Modulus::Modulus(Words polynomial, bool irreducible)
    : polynomial_(trimmed(std::move(polynomial))),
      irreducible_(irreducible),
      degree_(bit_length(polynomial_) - 1) {
  if (term_count(polynomial_) > 5 || !bit(polynomial_, 0)) return;
  const auto exponents = exponents_of(polynomial_);
  sparse_ = 2 * exponents[exponents.size() - 2] <= degree_;
  if (sparse_) taps_.assign(exponents.rbegin() + 1, exponents.rend() - 1);
}

Words Modulus::quotient_of_power(std::uint64_t power) const {
  const std::uint64_t count = power - degree_ + 1;
  return reversed(series_quotient(Words{1}, reversed(polynomial_, degree_ + 1), count), count);
}

Words Modulus::reciprocal() const { return window(quotient_of_power(2 * degree_), 0, degree_); }

Words Modulus::traces() const {
  // Newton's identities: the traces are the coefficients of f' / f, as a series in 1 / x.
  Words derivative = window(polynomial_, 1, degree_);
  for (Word& word : derivative) word &= 0x5555555555555555;
  return series_quotient(reversed(derivative, degree_), reversed(polynomial_, degree_ + 1),
                         degree_);
}

std::optional<Words> Modulus::root_of_x() const {
  // The modulus is e^2 + x o^2, so the root is e / o, and also x o / e.
  Words above = every_other_bit(polynomial_, 0);
  Words below = every_other_bit(polynomial_, 1);
  if (term_count(above) == 1 && bit(polynomial_, 0)) return window(below, -1, degree_);
  if (term_count(below) == 1 && bit(polynomial_, 0)) {
    // Dividing by x^m takes no inverse: add the multiple of the modulus that clears m bits.
    const std::uint64_t m = bit_length(below) - 1;
    const Words multiple = product(series_quotient(above, polynomial_, m), polynomial_);
    return window(sum(above, multiple), static_cast<std::int64_t>(m), degree_);
  }
  auto root = inverse_modulo(below, polynomial_);
  if (root) Multiplier(*this).multiply(*root, window(above, 0, degree_), *root);
  return root;
}

Multiplier::Multiplier(const Modulus& modulus)
    : modulus_(modulus), room_((modulus.sparse() ? 3 : 5) * modulus.words()) {
  if (modulus.sparse()) return;
  tail_ = modulus.tail();
  reciprocal_ = modulus.reciprocal();
}

void Multiplier::multiply(ConstWordSpan a, ConstWordSpan b, WordSpan out) {
  gf2n::multiply(a, b, whole_product());
  reduce(out);
}

void Multiplier::square(ConstWordSpan a, WordSpan out) {
  carryless().square(a, whole_product().data());
  reduce(out);
}

void Multiplier::reduce(WordSpan out) {
  const auto n = static_cast<std::int64_t>(modulus_.degree());
  const auto& taps = modulus_.taps();
  const std::size_t words = modulus_.words();
  const WordSpan whole = whole_product();
  const WordSpan quotient = room_.part(2 * words, words);
  const WordSpan spare = room_.part(3 * words, modulus_.sparse() ? 0 : 2 * words);
  in_parts(quotient, [&](WordSpan part, std::int64_t first_bit) {
    std::ranges::fill(part, 0);
    add_shifted(part, whole, -n - first_bit);
    for (const std::uint64_t tap : taps)
      add_shifted(part, whole, static_cast<std::int64_t>(tap) - 2 * n - first_bit);
  });
  if (!modulus_.sparse()) {
    gf2n::multiply(quotient, reciprocal_, spare);
    add_shifted(quotient, spare, -n);
    gf2n::multiply(quotient, tail_, spare);
  }
  in_parts(out, [&](WordSpan part, std::int64_t first_bit) {
    std::copy_n(whole.begin() + first_bit / 64, part.size(), part.begin());
    add_shifted(part, modulus_.sparse() ? quotient : spare, -first_bit);
    for (const std::uint64_t tap : taps)
      add_shifted(part, quotient, static_cast<std::int64_t>(tap) - first_bit);
  });
  truncate(out, modulus_.degree());
}

}  // namespace kerngauge::ops::gf2n
