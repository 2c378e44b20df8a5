// The steps of long arithmetic that are linear in their input, a thread to each word of the result.
// Bound by memory. `out` has `count` rows of out_step words.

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
// For fold_rows.cl.
typedef struct {
  KG_GLOBAL const u64* row;
  u32 first;
} Product;

KG_FUNCTION u64 product_bits(const Product* p, int at) {
  return bits_at(p->row, 2 * N, p->first + at);
}
#endif
