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
/// From this depth up, each half goes to a thread.
constexpr unsigned threaded_depth = 9;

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

/// Adds a quarter of f's vectors, times the lower terms of s(k), where dividing by s(k) puts them.
/// It has y^(2^j) for each j whose bits are all among k's.
HWY_INLINE void add_multiples(V* f, unsigned k, std::size_t first) {
  const std::size_t half = vectors << k;
  for (unsigned j = k; j != 0;) {
    j = (j - 1) & k;
    V* const to = f + first - half + (vectors << j);
    for (std::size_t i = 0; i < half / 2; ++i) to[i] ^= f[first + i];
  }
}

/// Makes the halves of f its remainders by s(k) + w and by s(k) + w + 1.
HWY_INLINE void split(V* f, unsigned k, Word w) {
  const std::size_t half = vectors << k;
  add_multiples(f, k, half + half / 2);
  add_multiples(f, k, half);
  for (std::size_t i = 0; i < half; ++i) {
    const V quotient = f[half + i];
    const V low = f[i] ^ times(quotient, hn::Set(d, w));
    f[i] = low;
    f[half + i] = low ^ quotient;
  }
}

HWY_INLINE void join(V* f, unsigned k, Word w) {
  const std::size_t half = vectors << k;
  for (std::size_t i = 0; i < half; ++i) {
    const V quotient = f[i] ^ f[half + i];
    f[i] ^= times(quotient, hn::Set(d, w));
    f[half + i] = quotient;
  }
  add_multiples(f, k, half);
  add_multiples(f, k, half + half / 2);
}

/// a times b modulo s(depth) + w(index), into a.
struct Problem {
  V* a;
  V* b;
  unsigned depth;
  std::size_t index;
  const CantorPoints& points;

  [[nodiscard]] Problem half(std::size_t which) const {
    const std::size_t first = which * vectors << (depth - 1);
    return {a + first, b + first, depth - 1, 2 * index + which, points};
  }
};

void solve(const Problem& problem);

void solve_half(const Problem& problem, std::uint64_t which, std::uint64_t /*one*/) {
  solve(problem.half(which));
}

void split_factor(const Problem& problem, std::uint64_t which, std::uint64_t /*one*/) {
  split(which == 0 ? problem.a : problem.b, problem.depth - 1, problem.points[2 * problem.index]);
}

void solve(const Problem& problem) {
  const auto [a, b, depth, index, points] = problem;
  const Word w = points[2 * index];
  if (depth == 1) {
    split(a, 0, w);
    split(b, 0, w);
    multiply_coefficients(a, b, w);
    multiply_coefficients(a + vectors, b + vectors, w ^ 1);
    return join(a, 0, w);
  }
  for (const auto step : {split_factor, solve_half}) {
    if (depth >= threaded_depth) {
      system::in_parallel(2, 1, std::bind_front(step, problem));
    } else {
      step(problem, 0, 1);
      step(problem, 1, 1);
    }
  }
  join(a, depth - 1, w);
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
         static_cast<unsigned>(std::countr_zero(size / pieces)), 0, CantorPoints::get()});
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
