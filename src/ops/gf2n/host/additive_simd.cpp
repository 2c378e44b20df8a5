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
  (Steps(pass, 0, pass.half()), ...);
}

/// Runs each step on all threads, over all the passes of one level. `f` has them one after another,
/// and after `count` of them their points start again, for the second factor.
template <Step... Steps>
void run_level(V* f, std::size_t size, unsigned k, std::size_t count, const CantorPoints& points) {
  const std::size_t half = vectors << k;
  for (const Step step : {Steps...}) {
    system::in_parallel(
        size / 2, piece_vectors, [=, &points](std::uint64_t first, std::uint64_t n) {
          const std::size_t pass = first / half;
          step({f + 2 * half * pass, k, points[2 * (pass % count)]}, first % half, n);
        });
  }
}

/// a times b modulo s(k + 1) + w(index), into a.
struct Problem {
  V* a;
  V* b;
  unsigned k;
  std::size_t index;
  const CantorPoints& points;
};

// NOLINTNEXTLINE(misc-no-recursion): k falls with each call.
void solve(const Problem& problem) {
  const auto [a, b, k, index, points] = problem;
  const Pass of_a{a, k, points[2 * index]};
  for (const Pass& pass : {of_a, Pass{b, k, of_a.w}})
    run<add_multiples<3>, add_multiples<2>, butterflies>(pass);
  for (std::size_t which = 0; which < 2; ++which) {
    const std::size_t first = which * of_a.half();
    if (k == 0) multiply_coefficients(a + first, b + first, points[2 * index + which]);
    if (k != 0) solve({a + first, b + first, k - 1, 2 * index + which, points});
  }
  run<inverse_butterflies, add_multiples<2>, add_multiples<3>>(of_a);
}

/// The threads share the top levels, until each has a problem that it can solve alone. The
/// factors have `size` vectors each, and are already divided into `count` problems.
void solve_on_threads(V* factors, std::size_t size, std::size_t count) {
  const CantorPoints& points = CantorPoints::get();
  const unsigned threads = system::threads_at_hand();
  auto k = static_cast<unsigned>(std::countr_zero(size / vectors / count) - 1);
  for (; threads > 1 && count < threads && vectors << k >= piece_vectors; --k, count *= 2)
    run_level<add_multiples<3>, add_multiples<2>, butterflies>(factors, 2 * size, k, count, points);
  system::in_parallel(count, 1, [=, &points](std::uint64_t index, std::uint64_t /*one*/) {
    V* const a = factors + index * (size / count);
    solve({a, a + size, k, index, points});
  });
  while (count > 1) {
    run_level<inverse_butterflies, add_multiples<2>, add_multiples<3>>(factors, size, ++k,
                                                                       count /= 2, points);
  }
}

/// Makes the pieces from `first` on, which is even, as is `count`.
void spread(ConstWordSpan factor, Word* HWY_RESTRICT to, std::size_t first, std::size_t count) {
  const Word* const from = factor.data();
  const std::size_t end = std::clamp(2 * factor.size(), first, first + count);
  for (std::size_t i = first / 2; i < end / 2; ++i) {
    to[2 * i] = from[i] & 0xffffffff;
    to[2 * i + 1] = from[i] >> 32;
  }
  std::fill(to + end, to + first + count, 0);
}

/// Each piece of the product is twice as long as its step.
void join(const Word* HWY_RESTRICT from, Word* to, std::size_t first, std::size_t count) {
  if (first == 0) to[0] = from[0] ^ from[1] << 32;
  for (std::size_t i = std::max<std::size_t>(first, 1); i < first + count; ++i)
    to[i] = from[2 * i - 1] >> 32 ^ from[2 * i] ^ from[2 * i + 1] << 32;
}

}  // namespace

void multiply_whole(ConstWordSpan a, ConstWordSpan b, WordSpan product) {
  const std::size_t size = std::bit_ceil(std::max(2 * product.size(), 2 * pieces));
  const Room room(2 * size / lanes);
  Word* const x = reinterpret_cast<Word*>(room.data());
  constexpr std::size_t words_at_once = 8192;
  // A factor that ends within the lower half is its own remainder in both problems of the top
  // level.
  const std::size_t problems =
      size >= 4 * pieces && 4 * std::max(a.size(), b.size()) <= size ? 2 : 1;
  system::in_parallel(size / problems, words_at_once,
                      [&](std::uint64_t first, std::uint64_t count) {
                        for (std::size_t at = 0; at < size; at += size / problems) {
                          spread(a, x + at, first, count);
                          spread(b, x + size + at, first, count);
                        }
                      });
  solve_on_threads(room.data(), size / lanes, problems);
  system::in_parallel(product.size(), words_at_once, std::bind_front(join, x, product.data()));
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
