// Long polynomials lie in device memory, one to a row, and their lengths are given at launch.

// `step` is the words from one row to the next; it is 0 if one row serves for all.
#define ROWS(name) KG_GLOBAL u8 *name, u64 name##_at, u32 name##_step
#define ROW(name, i) ((KG_GLOBAL u64*)(name + name##_at) + (u64)(i) * name##_step)

// 64 bits from bit `at` on, of a row that has `bits`.
KG_FUNCTION u64 bits_at(KG_GLOBAL const u64* row, u32 bits, u32 at) {
  if (at >= bits) return 0;
  const u64 next = at % 64 != 0 && at / 64 * 64 + 64 < bits ? row[at / 64 + 1] : 0;
  return row[at / 64] >> at % 64 | next << 1 << (63 - at % 64);
}

// Word w of a row, less any bits from bit `degree` on.
KG_FUNCTION u64 below_degree(u64 word, u32 w, u32 degree) {
  return degree - 64 * w < 64 ? word & (((u64)1 << degree % 64) - 1) : word;
}
