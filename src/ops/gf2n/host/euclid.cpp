// Euclid's algorithm as Bernstein and Yang's division steps. Both polynomials are aligned at their
// top. A step clears g's top bit with f and shifts g up; first it swaps them if g has fallen to the
// lower degree, which `delta` tracks. k steps depend on only the top k bits, so they divide and
// conquer.
#include "ops/gf2n/host/euclid.hpp"

#include <array>

#include "ops/gf2n/host/product.hpp"

namespace kerngauge::ops::gf2n {
namespace {

using Pair = std::array<Words, 2>;
/// What some steps make of (1, 0) and of (0, 1).
using Matrix = std::array<Pair, 2>;

Pair applied(const Matrix& m, const Pair& v) {
  return {sum(product(m[0][0], v[0]), product(m[1][0], v[1])),
          sum(product(m[0][1], v[0]), product(m[1][1], v[1]))};
}

Matrix steps_in_a_word(std::uint64_t steps, std::int64_t& delta, const Pair& top) {
  std::array<Word, 3> f{top[0][0] << (64 - steps), 1, 0};
  std::array<Word, 3> g{top[1][0] << (64 - steps), 0, 1};
  for (; steps != 0; --steps, ++delta) {
    const Word clears = -(g[0] >> 63);
    const Word swaps = delta > 0 ? clears : 0;
    if (swaps != 0) delta = -delta;
    for (std::size_t i = 0; i < 3; ++i) {
      const Word cleared = g[i] ^ (f[i] & clears);
      f[i] ^= cleared & swaps;
      g[i] = cleared << 1;
    }
  }
  return {Pair{Words{f[1]}, Words{g[1]}}, Pair{Words{f[2]}, Words{g[2]}}};
}

/// `top` has as many bits of f and of g as there are steps.
Matrix jump(std::uint64_t steps, std::int64_t& delta, const Pair& top) {
  if (steps < 64) return steps_in_a_word(steps, delta, top);
  const auto top_bits = [&](const Pair& pair, std::uint64_t count) {
    const auto first = static_cast<std::int64_t>(steps - count);
    return Pair{window(pair[0], first, count), window(pair[1], first, count)};
  };
  const std::uint64_t half = steps / 2;
  const Matrix early = jump(half, delta, top_bits(top, half));
  const Matrix late = jump(steps - half, delta, top_bits(applied(early, top), steps - half));
  return {applied(late, early[0]), applied(late, early[1])};
}

}  // namespace

std::optional<Words> inverse_modulo(ConstWordSpan a, ConstWordSpan modulus) {
  const std::uint64_t degree = bit_length(modulus) - 1;
  const auto n = static_cast<std::int64_t>(degree);
  const std::uint64_t steps = 2 * degree - 1;
  std::int64_t delta = 1;
  const Matrix all = jump(steps, delta, {window(modulus, 2 - n, steps), window(a, 1 - n, steps)});
  if (delta != 0) return std::nullopt;
  return window(all[1][0], n - 1, degree);
}

}  // namespace kerngauge::ops::gf2n
