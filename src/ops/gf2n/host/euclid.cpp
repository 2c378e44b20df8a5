// Euclid's algorithm as Bernstein and Yang's division steps. Both polynomials are aligned at their
// top. A step clears g's top bit with f and shifts g up; first it swaps them if g has fallen to the
// lower degree, which `delta` tracks. k steps depend on only the top k bits, so they divide and
// conquer.
#include "ops/gf2n/host/euclid.hpp"

#include <algorithm>
#include <array>

#include "ops/gf2n/host/carryless_simd.hpp"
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

/// Up to this many steps, dividing and conquering gains nothing.
constexpr std::uint64_t few_steps = 4096;

/// Up to 63, from the top words of f and g. It gives their matrix as Carryless::combine takes it.
std::array<Word, 4> steps_in_a_word(std::uint64_t steps, std::int64_t& delta, Word f_top,
                                    Word g_top) {
  std::array<Word, 3> f{f_top, 1, 0};
  std::array<Word, 3> g{g_top, 0, 1};
  for (; steps != 0; --steps, ++delta) {
    const Word clears = -(g[0] >> 63);
    const Word swaps = clears & static_cast<Word>(-delta >> 63);
    delta = static_cast<std::int64_t>((static_cast<Word>(delta) ^ swaps) - swaps);
    for (std::size_t i = 0; i < 3; ++i) {
      const Word cleared = g[i] ^ (f[i] & clears);
      f[i] ^= cleared & swaps;
      g[i] = cleared << 1;
    }
  }
  return {f[1], f[2], g[1], g[2]};
}

Matrix word_by_word(std::uint64_t steps, std::int64_t& delta, const Pair& top) {
  const auto combine = carryless().combine;
  const std::size_t size = words_for(steps);
  std::array<Word, few_steps / 64> f{};
  std::array<Word, few_steps / 64> g{};
  add_shifted({f.data(), size}, top[0], static_cast<std::int64_t>(-steps % 64));
  add_shifted({g.data(), size}, top[1], static_cast<std::int64_t>(-steps % 64));
  Matrix all;
  for (std::size_t i = 0; i < 4; ++i) all[i / 2][i % 2].resize(words_for(steps + 1));
  all[0][0][0] = all[1][1][0] = 1;
  for (std::uint64_t done = 0; done < steps;) {
    const std::uint64_t now = std::min<std::uint64_t>(63, steps - done);
    const std::array<Word, 4> m = steps_in_a_word(now, delta, f[size - 1], g[size - 1]);
    const std::size_t needed = words_for(steps - done);
    combine(m, &f[size - needed], &g[size - needed], needed);
    done += now;
    for (Pair& pair : all) combine(m, pair[0].data(), pair[1].data(), words_for(done + 1));
  }
  return all;
}

/// `top` has as many bits of f and of g as there are steps.
Matrix jump(std::uint64_t steps, std::int64_t& delta, const Pair& top) {
  if (steps <= few_steps) return word_by_word(steps, delta, top);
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
