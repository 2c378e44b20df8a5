// Comes before each of NTL's files. NTL decides at compile time whether to use PCLMULQDQ, through
// one intrinsic. This takes that intrinsic's place, and decides at run time.
#pragma once

#include <wmmintrin.h>

/// The carry-less product of the low words, for a processor from before 2010.
[[gnu::cold, gnu::noinline]] inline __m128i kerngauge_clmul_by_shifts(__m128i a, __m128i b) {
  __extension__ unsigned __int128 shifted = static_cast<unsigned long>(_mm_cvtsi128_si64(a));
  __extension__ unsigned __int128 product = 0;
  for (unsigned long bits = _mm_cvtsi128_si64(b); bits != 0; bits >>= 1, shifted <<= 1) {
    if ((bits & 1) != 0) product ^= shifted;
  }
  return _mm_set_epi64x(static_cast<long>(product >> 64), static_cast<long>(product));
}

[[gnu::always_inline]] inline __m128i kerngauge_clmul(__m128i a, __m128i b) {
  if (__builtin_expect(!__builtin_cpu_supports("pclmul"), 0))
    return kerngauge_clmul_by_shifts(a, b);
  // It is volatile so that it cannot be moved ahead of the test.
  asm volatile("pclmulqdq $0, %1, %0" : "+x"(a) : "x"(b));
  return a;
}

#undef _mm_clmulepi64_si128
#define _mm_clmulepi64_si128(a, b, low_words) kerngauge_clmul(a, b)
