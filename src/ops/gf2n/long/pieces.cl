// The products that fourier.cl leaves, each in a row of pieces that overlap. A thread makes a word.

// For fold_rows.cl, and the kernels below.
typedef struct {
  KG_GLOBAL const u64* pieces;
  u32 first;
} Product;

KG_FUNCTION u64 product_bits(const Product* p, int at) {
  at += p->first;
  u64 word = 0;
  KG_UNROLL for (int near = -1; near < 4; ++near) {
    const int piece = at / PIECE_BITS + near, shift = piece * PIECE_BITS - at;
    const u64 bits = piece >= 0 && piece < PIECES && shift < 64 ? p->pieces[piece] : 0;
    word ^= near <= 0 ? bits >> -shift : bits << (shift & 63);
  }
  return word;
}

#ifdef KG_ENTRY_gf_pieces_join
KG_KERNEL gf_pieces_join(ROWS(pieces), ROWS(out), u32 count) {
  kg_take_turn();
  KG_ACROSS_GRID(u32, i, count * out_step) {
    const Product product = {ROW(pieces, i / out_step), i % out_step * 64};
    ROW(out, 0)[i] = product_bits(&product, 0);
  }
}
#endif

#ifdef KG_ENTRY_gf_pieces_window
// The same for `bits` bits of one product, from bit `first` on.
KG_KERNEL gf_pieces_window(ROWS(pieces), KG_GLOBAL u8* out, u64 out_at, u32 first, u32 bits,
                           u32 adds) {
  const Product product = {ROW(pieces, 0), first};
  kg_take_turn();
  KG_ACROSS_GRID(u32, i, (bits + 63) / 64) {
    const u32 left = bits - 64 * i;
    const u64 word = product_bits(&product, 64 * i) & ~(u64)0 >> (left < 64 ? 64 - left : 0);
    KG_GLOBAL u8* const to = out + out_at + 8 * i;
    if (out_at % 8 == 0 && left >= 64) {
      *(KG_GLOBAL u64*)to = word ^ (adds ? *(KG_GLOBAL u64*)to : 0);
    } else {
      for (u32 k = 0; k < 8 && 8 * k < left; ++k) to[k] = word >> 8 * k ^ (adds ? to[k] : 0);
    }
  }
}
#endif
