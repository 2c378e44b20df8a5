// A factor is cut into pieces of 32 bits, so that the product of two fits in the field, and sixteen
// pieces make one coefficient of a polynomial in y. So every step works on whole vectors.
//
// Let s(k) be y^2 + y applied k times, and w(i) Cantor's point i. Then s(k + 1) + w(i) is the
// product of s(k) + w(2i) and s(k) + w(2i + 1). Both factors are reduced by each of those two, and
// so on down to single coefficients; their products are joined on the way back. Bound by vector
// logic: most of a product in the field is its reduction.
#include "ops/gf2n/host/additive_simd.hpp"

#include <bit>
#include <functional>

#include "device/cpu/highway.hpp"
#include "ops/gf2n/host/cantor.hpp"
#include "ops/gf2n/host/carryless_simd.hpp"
#include "system/threads.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gf2n/host/additive_simd.cpp"
#include <hwy/foreach_target.h>

#include "ops/gf2n/host/lanes_simd.hpp"

KG_BEFORE_WIDE_CRYPTO();
namespace kerngauge::ops::gf2n::HWY_NAMESPACE {
namespace {

constexpr std::size_t pieces = 16;
constexpr std::size_t vectors = pieces / lanes;  ///< In a coefficient.
/// What a thread takes at once, and L1 holds.
constexpr std::size_t piece_vectors = 16384 / sizeof(V);

HWY_INLINE V reduced(const Sums& sums) {
  const V high = sums.high();
  const V over = gate<0x96>(high, hn::ShiftRight<61>(high), hn::ShiftRight<60>(high));
  return gate<0x96>(gate<0x96>(sums.low(), over, over + over), hn::ShiftLeft<3>(over),
                    hn::ShiftLeft<4>(over));
}

HWY_INLINE V times(V a, V b) {
  Sums sums;
  sums.add(a, b);
  return reduced(sums);
}

/// Modulo x^16 + y, where x is the step from one piece to the next.
HWY_INLINE void multiply_coefficients(V* a, const V* b, Word y) {
  HWY_ALIGN Word factors[pieces];
  HWY_ALIGN Word wrapped[2 * pieces];
  for (std::size_t v = 0; v < vectors; ++v) {
    hn::Store(a[v], d, factors + v * lanes);
    hn::Store(times(b[v], hn::Set(d, y)), d, wrapped + v * lanes);
    hn::Store(b[v], d, wrapped + pieces + v * lanes);
  }
  for (std::size_t v = 0; v < vectors; ++v) {
    Sums sums;
    for (std::size_t i = 0; i < pieces; ++i)
      sums.add(hn::Set(d, factors[i]), hn::LoadU(d, wrapped + pieces + v * lanes - i));
    a[v] = reduced(sums);
  }
}

/// A pass over the halves of f, which are divided by s(k) + w and by s(k) + w + 1.
struct Pass {
  V* f;
  unsigned k;
  Word w;

  [[nodiscard]] std::size_t half() const { return vectors << k; }
};

/// Each kind of pass is given some of half() places, which are independent.
using Step = void (*)(const Pass& pass, std::uint64_t first, std::uint64_t count);

/// One of the upper quarters, times the lower terms of s(k), goes where long division puts it.
/// There is a term y^(2^j) for each j whose bits are all among k's.
template <std::size_t Quarter>
void add_multiples(const Pass& pass, std::uint64_t first, std::uint64_t count) {
  const std::size_t size = pass.half() / 2;
  V* const to = pass.f + (Quarter - 2) * size;
  const V* const from = pass.f + Quarter * size;
  for (unsigned j = pass.k; j != 0;) {
    j = (j - 1) & pass.k;
    const std::size_t shift = vectors << j;
    const std::size_t end = std::min(first + count, shift + size);
    for (std::size_t i = std::max(first, shift); i < end; ++i) to[i] ^= from[i - shift];
  }
}

void butterflies(const Pass& pass, std::uint64_t first, std::uint64_t count) {
  V* const low = pass.f;
  V* const high = low + pass.half();
  const V w = hn::Set(d, pass.w);
  for (std::size_t i = first; i < first + count; ++i) {
    const V quotient = high[i];
    const V remainder = low[i] ^ times(quotient, w);
    low[i] = remainder;
    high[i] = remainder ^ quotient;
  }
}

void inverse_butterflies(const Pass& pass, std::uint64_t first, std::uint64_t count) {
  V* const low = pass.f;
  V* const high = low + pass.half();
  const V w = hn::Set(d, pass.w);
  for (std::size_t i = first; i < first + count; ++i) {
    const V quotient = low[i] ^ high[i];
    low[i] ^= times(quotient, w);
    high[i] = quotient;
  }
}

template <Step... Steps>
HWY_INLINE void run(const Pass& pass) {
  if (pass.half() <= piece_vectors) return (Steps(pass, 0, pass.half()), ...);
  (system::in_parallel(pass.half(), piece_vectors, std::bind_front(Steps, std::cref(pass))), ...);
}

/// a times b modulo s(k + 1) + w(index), into a.
struct Problem {
  V* a;
  V* b;
  unsigned k;
  std::size_t index;
  const CantorPoints& points;
};

void solve(const Problem& problem);

void solve_half(const Problem& problem, std::uint64_t which, std::uint64_t /*one*/) {
  const auto [a, b, k, index, points] = problem;
  const std::size_t first = which * vectors << k;
  if (k == 0) return multiply_coefficients(a + first, b + first, points[2 * index + which]);
  solve({a + first, b + first, k - 1, 2 * index + which, points});
}

void solve(const Problem& problem) {
  const Pass of_a{problem.a, problem.k, problem.points[2 * problem.index]};
  for (const Pass& pass : {of_a, Pass{problem.b, of_a.k, of_a.w}})
    run<add_multiples<3>, add_multiples<2>, butterflies>(pass);
  if (of_a.half() >= piece_vectors) {
    system::in_parallel(2, 1, std::bind_front(solve_half, std::cref(problem)));
  } else {
    solve_half(problem, 0, 1);
    solve_half(problem, 1, 1);
  }
  run<inverse_butterflies, add_multiples<2>, add_multiples<3>>(of_a);
}

HWY_INLINE void spread(ConstWordSpan factor, Word* HWY_RESTRICT to, std::size_t size) {
  const Word* const from = factor.data();
  for (std::size_t i = 0; i < factor.size(); ++i) {
    to[2 * i] = from[i] & 0xffffffff;
    to[2 * i + 1] = from[i] >> 32;
  }
  std::fill(to + 2 * factor.size(), to + size, 0);
}

}  // namespace

void multiply_whole(ConstWordSpan a, ConstWordSpan b, WordSpan product) {
  const std::size_t size = std::bit_ceil(std::max(2 * product.size(), 2 * pieces));
  const Room room(2 * size / lanes);
  Word* const x = reinterpret_cast<Word*>(room.data());
  spread(a, x, size);
  spread(b, x + size, size);
  solve({room.data(), room.data() + size / lanes,
         static_cast<unsigned>(std::countr_zero(size / pieces) - 1), 0, CantorPoints::get()});
  // Each piece of the product is twice as long as its step.
  Word* const to = product.data();
  to[0] = x[0] ^ x[1] << 32;
  for (std::size_t i = 1; i < product.size(); ++i)
    to[i] = x[2 * i - 1] >> 32 ^ x[2 * i] ^ x[2 * i + 1] << 32;
}

}  // namespace kerngauge::ops::gf2n::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::ops::gf2n {

void multiply_by_transform(ConstWordSpan a, ConstWordSpan b, WordSpan product) {
  KG_AT_LEVEL(carryless_level(), multiply_whole)(a, b, product);
}

}  // namespace kerngauge::ops::gf2n
#endif
