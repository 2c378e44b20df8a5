#include "ops/gf2n/host/carryless.hpp"

#include <algorithm>
#include <array>

#ifdef __x86_64__
#include <wmmintrin.h>
#endif

namespace kerngauge::ops::gf2n {
namespace {

/// The sum of a[i] * b[i * step], by a table of a[i]'s multiples for each four bits of the other.
Wide portable_sum(const Word* a, const Word* b, std::ptrdiff_t step, std::ptrdiff_t size) {
  __extension__ using Double = unsigned __int128;
  Double total = 0;
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    std::array<Double, 16> multiples{};
    for (unsigned m = 1; m < 16; ++m) multiples[m] = multiples[m / 2] << 1 ^ (m % 2 * a[i]);
    for (unsigned at = 0; at < 64; at += 4) total ^= multiples[b[i * step] >> at & 15] << at;
  }
  return {static_cast<Word>(total), static_cast<Word>(total >> 64)};
}

template <auto SumOfProducts>
struct Loops {
  static Wide inner_product(const Word* a, const Word* b, std::size_t size) {
    return SumOfProducts(a, b, 1, static_cast<std::ptrdiff_t>(size));
  }

  static void multiply(ConstWordSpan a, ConstWordSpan b, Word* product) {
    const std::ptrdiff_t columns = std::ssize(a) + std::ssize(b) - 1;
    Word carry = 0;
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      const std::ptrdiff_t first = std::max<std::ptrdiff_t>(k + 1 - std::ssize(b), 0);
      const std::ptrdiff_t end = std::min(k + 1, std::ssize(a));
      const Wide column = SumOfProducts(a.data() + first, b.data() + k - first, -1, end - first);
      product[k] = column.low ^ carry;
      carry = column.high;
    }
    product[columns] = carry;
  }

  static void square(ConstWordSpan a, Word* product) {
    for (const Word& word : a) {
      const Wide wide = SumOfProducts(&word, &word, 0, 1);
      *product++ = wide.low;
      *product++ = wide.high;
    }
  }
};

#ifdef __x86_64__
[[gnu::target("pclmul")]] Wide pclmul_sum(const Word* a, const Word* b, std::ptrdiff_t step,
                                          std::ptrdiff_t size) {
  __m128i total = _mm_setzero_si128();
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    total ^= _mm_clmulepi64_si128(_mm_loadu_si64(a + i), _mm_loadu_si64(b + i * step), 0);
  }
  return {static_cast<Word>(total[0]), static_cast<Word>(total[1])};
}

/// Code that uses the instruction can be inlined only into a function that is marked for it too.
template <auto Loop, class... Arguments>
[[gnu::target("pclmul"), gnu::flatten]] auto with_pclmul(Arguments... arguments) {
  return Loop(arguments...);
}
#endif

}  // namespace

const Carryless& portable_carryless() {
  using Portable = Loops<portable_sum>;
  static constexpr Carryless loops{Portable::inner_product, Portable::multiply, Portable::square};
  return loops;
}

const Carryless& carryless() {
#ifdef __x86_64__
  using Pclmul = Loops<pclmul_sum>;
  static constexpr Carryless loops{with_pclmul<Pclmul::inner_product>,
                                   with_pclmul<Pclmul::multiply>, with_pclmul<Pclmul::square>};
  if (__builtin_cpu_supports("pclmul")) return loops;
#endif
  return portable_carryless();
}

}  // namespace kerngauge::ops::gf2n
