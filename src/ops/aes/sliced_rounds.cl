// The last one or two rounds of AES in logic alone, on two blocks at once.
//
// The eight words are transposed so that word i holds bit i of all 32 bytes, with row r still in
// byte r. SubBytes is then one run of a circuit, and MixColumns rotates and adds words. ShiftRows
// commutes with SubBytes, so it is done before or after, on whole bytes.

#if DECRYPT
#define SBOX sbox_aes_inverse
#else
#define SBOX sbox_aes
#endif

KG_FUNCTION void substitute(u32* planes) {
  u32 old[8];
  KG_UNROLL for (int i = 0; i < 8; ++i) old[i] = planes[i];
  SBOX(old, planes);
}

// Moves the odd rows by one column, and then the lower two rows by two.
KG_FUNCTION void shift_rows(u32* state) {
  u32 moved[8];
  KG_UNROLL for (int i = 0; i < 8; ++i) {
    moved[i] = kg_permute(state[i], state[(i & 4) + SOURCE_COLUMN(i, 1)], 0x7250);
  }
  KG_UNROLL for (int i = 0; i < 8; ++i) state[i] = kg_permute(moved[i], moved[i ^ 2], 0x7610);
}

// Bit i of 2x in AES's field.
KG_FUNCTION u32 doubled(const u32* x, int i) {
  return (i > 0 ? x[(i + 7) % 8] : 0) ^ (0x1b >> i & 1 ? x[7] : 0);
}

// Row r becomes 2(a[r] + a[r + 1]) + a[r + 1] + (a[r + 2] + a[r + 3]). The inverse is the same
// after adding 4(a[r] + a[r + 2]) to each row.
KG_FUNCTION void mix_columns(u32* planes) {
  u32 sum[8], other[8];
  if (DECRYPT) {
    KG_UNROLL for (int i = 0; i < 8; ++i) sum[i] = planes[i] ^ kg_rotl_bytes(planes[i], 2);
    KG_UNROLL for (int i = 0; i < 8; ++i) other[i] = doubled(sum, i);
    KG_UNROLL for (int i = 0; i < 8; ++i) planes[i] ^= doubled(other, i);
  }
  KG_UNROLL for (int i = 0; i < 8; ++i) {
    other[i] = kg_rotl_bytes(planes[i], 3);
    sum[i] = planes[i] ^ other[i];
  }
  KG_UNROLL for (int i = 0; i < 8; ++i) planes[i] =
      doubled(sum, i) ^ other[i] ^ kg_rotl_bytes(sum[i], 2);
}

// The last round, less its key. If `deep`, the round before it too, less its ShiftRows;
// `key_planes` is that round's key, transposed.
KG_FUNCTION void sliced_rounds(u32* state, const u32* key_planes, bool deep) {
  kg_transpose_8x8(state);
  if (deep) {
    substitute(state);
    mix_columns(state);
    KG_UNROLL for (int i = 0; i < 8; ++i) state[i] ^= key_planes[i];
  }
  substitute(state);
  kg_transpose_8x8(state);
  shift_rows(state);
}
