// The steps of long arithmetic that are linear in their input, a thread to each word of the result.
// Bound by memory. `out` has `count` rows of out_step words.

KG_FUNCTION u64 below_degree(u64 word, u32 w, u32 degree) {
  return degree - 64 * w < 64 ? word & (((u64)1 << degree % 64) - 1) : word;
}

#ifdef KG_ENTRY_gf_spread
// Squares, unreduced.
KG_KERNEL gf_spread(ROWS(a), ROWS(out), u32 count) {
  KG_ACROSS_GRID(u32, i, count * a_step)((KG_GLOBAL KgPair*)ROW(out, 0))[i] =
      carryless_square(ROW(a, 0)[i]);
}
#endif

#ifdef KG_ENTRY_gf_window
// The sum of `degree` bits of a, from bit a_first on, and as many of b. Each has that many or
// twice.
KG_KERNEL gf_window(ROWS(a), u32 a_first, ROWS(b), u32 b_first, ROWS(out), u32 count, u32 degree) {
  KG_ACROSS_GRID(u32, i, count * out_step) {
    const u32 row = i / out_step, w = i % out_step;
    const u64 sum = bits_at(ROW(a, row), a_first + degree, a_first + 64 * w) ^
                    bits_at(ROW(b, row), b_first + degree, b_first + 64 * w);
    ROW(out, 0)[i] = below_degree(sum, w, degree);
  }
}
#endif

#ifdef KG_ENTRY_gf_fold
#define WORDS ((N + 63) / 64)

// Word w of p * x^shift, for a p of `words` words.
KG_FUNCTION u64 shifted_word(KG_GLOBAL const u64* p, u32 words, int shift, int w) {
  const u32 at = w - (shift >> 6);
  const u64 upper = at < words ? p[at] : 0;
  if ((shift & 63) == 0) return upper;
  return upper << (shift & 63) ^ (at - 1 < words ? p[at - 1] >> (-shift & 63) : 0);
}

KG_FUNCTION u64 quotient_word(KG_GLOBAL const u64* p, int w) {
  if (w < 0) return 0;
  u64 word = shifted_word(p, 2 * WORDS, -N, w);
  if (64 * w >= TAP_0) return word;
  const int taps[] = {TAP_0, TAP_1, TAP_2};
  KG_UNROLL for (int t = 0; t < 3; ++t) {
    if (taps[t] != 0) word ^= shifted_word(p, 2 * WORDS, taps[t] - 2 * N, w);
  }
  return word;
}

// Reduces products by a sparse modulus, as registers/reduced.cl does.
KG_KERNEL gf_fold(ROWS(p), ROWS(out), u32 count) {
  KG_ACROSS_GRID(u32, i, count * WORDS) {
    KG_GLOBAL const u64* const product = ROW(p, i / WORDS);
    const int w = i % WORDS, taps[] = {TAP_0, TAP_1, TAP_2};
    u64 word = product[w] ^ quotient_word(product, w);
    KG_UNROLL for (int t = 0; t < 3; ++t) {
      if (taps[t] == 0) continue;
      word ^= quotient_word(product, w - taps[t] / 64) << taps[t] % 64;
      if (taps[t] % 64 != 0)
        word ^= quotient_word(product, w - taps[t] / 64 - 1) >> (-taps[t] & 63);
    }
    ROW(out, 0)[i] = below_degree(word, w, N);
  }
}
#endif
