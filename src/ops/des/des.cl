// Bitsliced DES: a thread holds 32 blocks as 64 words, one for each bit, so that every permutation
// is a choice of registers and each S-box a circuit. Two thirds of each round key are added on
// the multiply pipe.
// Bound by the logic pipe: the gates of the eight S-boxes, over 32, for each round of a block.
//
// PASSES is 1 for DES and 3 for 3DES. Direction is in the order of the round keys.

#define ROUNDS (16 * PASSES)

typedef struct {
  u64 round[48];  // Bit i is the standard's bit i + 1.
} Keys;

// Which word holds bit i + 1 of a block after the initial permutation. The standard counts from the
// top of each byte.
KG_FUNCTION int permuted(int i) {
  const int row = i / 8;
  return (8 * (7 - i % 8) + (row < 4 ? 2 * row + 1 : 2 * row - 8)) ^ 7;
}

KG_LARGE_FUNCTION void transpose_32x32(u32* x) {
  KG_UNROLL for (int i = 0; i < 8; ++i) kg_transpose_4x4(x + i, 8);
  KG_UNROLL for (int i = 0; i < 32; i += 8) kg_transpose_8x8(x + i);
}

// left ^= P(S(x))
KG_LARGE_FUNCTION void add_substituted(u32* left, const u32* x) {
  const int p[32] = {16, 7, 20, 21, 29, 12, 28, 17, 1,  15, 23, 26, 5,  18, 31, 10,
                     2,  8, 24, 14, 32, 27, 3,  9,  19, 13, 30, 6,  22, 11, 4,  25};
  u32 y[32];
  KG_UNROLL for (int i = 0; i < 32; ++i) y[p[i] - 1] = left[i];
  sbox_des1(x, y);
  sbox_des2(x + 6, y + 4);
  sbox_des3(x + 12, y + 8);
  sbox_des4(x + 18, y + 12);
  sbox_des5(x + 24, y + 16);
  sbox_des6(x + 30, y + 20);
  sbox_des7(x + 36, y + 24);
  sbox_des8(x + 42, y + 28);
  KG_UNROLL for (int i = 0; i < 32; ++i) left[i] = y[p[i] - 1];
}

// left ^= f(right, key). `masks` has a word of zeros or ones for each bit of the round key.
KG_FUNCTION void feistel(u32* left, const u32* right, KG_LOCAL const uint4* masks, u32 one) {
  u32 x[48];
  KG_UNROLL for (int i = 0; i < 48; ++i) {
    const uint4 four = masks[i / 4];
    const u32 mask = i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
    const int bit = (4 * (i / 6) + i % 6 + 31) % 32;
    // The bits that feed two S-boxes share half of kg_flip's work. Sending the others that way too
    // would gain nothing, as register reads are then the bound.
    x[i] = i % 6 < 2 || i % 6 > 3 ? kg_flip(right[bit], mask, one) : right[bit] ^ mask;
  }
  add_substituted(left, x);
}

KG_FUNCTION void encipher(u32* words, KG_LOCAL const uint4* masks, u32 one) {
  u32 halves[64];
  transpose_32x32(words);
  transpose_32x32(words + 32);
  KG_UNROLL for (int i = 0; i < 64; ++i) halves[i] = words[permuted(i)];
  KG_ROLLED for (int pass = 0; pass < PASSES; ++pass) {
    KG_ROLLED for (int round = 0; round < 16; round += 2, masks += 24) {
      feistel(halves, halves + 32, masks, one);
      feistel(halves + 32, halves, masks + 12, one);
    }
    KG_UNROLL for (int i = 0; i < 32; ++i) {
      const u32 left = halves[i];
      halves[i] = halves[32 + i];
      halves[32 + i] = left;
    }
  }
  KG_UNROLL for (int i = 0; i < 64; ++i) words[permuted(i)] = halves[i];
  transpose_32x32(words);
  transpose_32x32(words + 32);
}

// A thread's blocks lie 32 apart, so that a warp reads and writes whole lines.
KG_FUNCTION void load_blocks(u32* words, KG_GLOBAL const uint2* from, u32 left) {
  KG_UNROLL for (u32 i = 0; i < 32; ++i) {
    uint2 block;
    block.x = block.y = 0;
    if (32 * i < left) block = from[32 * i];
    words[i] = block.x;
    words[32 + i] = block.y;
  }
}

KG_FUNCTION void store_blocks(const u32* words, KG_GLOBAL uint2* to, u32 left) {
  KG_UNROLL for (u32 i = 0; i < 32; ++i) {
    uint2 block;
    block.x = words[i];
    block.y = words[32 + i];
    if (32 * i < left) to[32 * i] = block;
  }
}

// Offsets count blocks. A warp takes a tile of 1,024.
KG_KERNEL des(KG_GLOBAL const uint2* in, u64 in_offset, KG_GLOBAL uint2* out, u64 out_offset,
              u64 blocks, const Keys keys, u32 one) {
  KG_LOCAL_POOL(masks);
  for (u32 i = KG_THREAD; i < 48 * ROUNDS; i += KG_BLOCK) {
    masks[i] = -(u32)(keys.round[i / 48] >> i % 48 & 1);
  }
  KG_BARRIER();

  for (u64 first = 1024 * (u64)KG_WARP + KG_LANE; first < blocks; first += 1024 * (u64)KG_WARPS) {
    const u32 left = (u32)(blocks - first < 1024 ? blocks - first : 1024);
    // The compiler drops the bounds from the copies for a whole tile.
    u32 words[64];
    if (KG_GPU && left == 1024) {
      load_blocks(words, in + in_offset + first, 1024);
    } else {
      load_blocks(words, in + in_offset + first, left);
    }
    encipher(words, (KG_LOCAL const uint4*)masks, one);
    if (KG_GPU && left == 1024) {
      store_blocks(words, out + out_offset + first, 1024);
    } else {
      store_blocks(words, out + out_offset + first, left);
    }
  }
}
