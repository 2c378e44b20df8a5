// Reading a message's blocks and writing its digest, at any address, in the hash's order of bytes.

#define STATE_WORDS (DIGEST_BYTES / 4)

KG_FUNCTION u32 in_hash_order(u32 word) {
  return MOST_SIGNIFICANT_FIRST ? kg_swap_bytes(word) : word;
}

// For kg_permute: the word that starts `skew` bytes into two, in the hash's order.
KG_FUNCTION u32 selector_at(u32 skew) {
  return (MOST_SIGNIFICANT_FIRST ? 0x0123 : 0x3210) + 0x1111 * skew;
}

// Reads the aligned words that hold `count` bytes from `at` on. The rest of w has no meaning.
KG_FUNCTION void read_block(u32* w, KG_GLOBAL const u32* in, u64 at, int count, bool aligned) {
  if (aligned) {
    KG_UNROLL for (int i = 0; i < 16; i += 4) {
      uint4 four;
      four.x = four.y = four.z = four.w = 0;
      if (4 * i < count) four = ((KG_GLOBAL const uint4*)in + at / 16)[i / 4];
      w[i] = in_hash_order(four.x);
      w[i + 1] = in_hash_order(four.y);
      w[i + 2] = in_hash_order(four.z);
      w[i + 3] = in_hash_order(four.w);
    }
    return;
  }
  const int skew = (int)(at % 4);
  const int reach = count > 0 ? skew + count : 0;
  u32 raw[17];
  KG_UNROLL for (int i = 0; i < 17; ++i) raw[i] = 4 * i < reach ? (in + at / 4)[i] : 0;
  KG_UNROLL for (int i = 0; i < 16; ++i) w[i] = kg_permute(raw[i], raw[i + 1], selector_at(skew));
}

// `alignment` divides both `at` and `keep`.
KG_FUNCTION void write_digest(KG_GLOBAL u8* out, u64 at, u32* state, u32 keep, u32 alignment) {
  KG_UNROLL for (int i = 0; i < STATE_WORDS; ++i) state[i] = in_hash_order(state[i]);
  if (alignment % 16 == 0) {
    KG_UNROLL for (int i = 0; i + 4 <= STATE_WORDS; i += 4) {
      uint4 four;
      four.x = state[i];
      four.y = state[i + 1];
      four.z = state[i + 2];
      four.w = state[i + 3];
      if (4 * i < keep) ((KG_GLOBAL uint4*)(out + at))[i / 4] = four;
    }
  } else if (alignment % 4 == 0) {
    KG_UNROLL for (int i = 0; i < STATE_WORDS; ++i) {
      if (4 * i < keep) ((KG_GLOBAL u32*)(out + at))[i] = state[i];
    }
  } else {
    KG_UNROLL for (int i = 0; i < 4 * STATE_WORDS; ++i) {
      if (i < keep) out[at + i] = (u8)(state[i / 4] >> 8 * (i % 4));
    }
  }
}
