// A thread hashes a message. Bound by the logic pipe, or for MD5 by device memory.
//
// With LENGTH and KEEP defined, the batch is of short messages of that length and both buffers are
// aligned: the padding is then constant, and the compiler folds it through the rounds.

#define STATE_WORDS (DIGEST_BYTES / 4)

KG_FUNCTION u32 in_hash_order(u32 word) {
  return MOST_SIGNIFICANT_FIRST ? kg_swap_bytes(word) : word;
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
  const u32 selector = (MOST_SIGNIFICANT_FIRST ? 0x0123 : 0x3210) + 0x1111 * skew;
  const int reach = count > 0 ? skew + count : 0;
  u32 raw[17];
  KG_UNROLL for (int i = 0; i < 17; ++i) raw[i] = 4 * i < reach ? (in + at / 4)[i] : 0;
  KG_UNROLL for (int i = 0; i < 16; ++i) w[i] = kg_permute(raw[i], raw[i + 1], selector);
}

// Ends a message of `length` bytes that has `count` of them in this block, or ended -count before.
KG_FUNCTION void pad_block(u32* w, int count, u64 length) {
  const u32 kept = (u32)count % 4 * 8;
  const u32 mask = MOST_SIGNIFICANT_FIRST ? ~(0xffffffffu >> kept) : ~(0xffffffffu << kept);
  const u32 marker = MOST_SIGNIFICANT_FIRST ? 0x80000000u >> kept : 0x80u << kept;
  KG_UNROLL for (int i = 0; i < 16; ++i) {
    if (4 * i + 4 > count) w[i] = 4 * i > count ? 0 : (w[i] & mask) | marker;
  }
  if (count < 56) {
    w[MOST_SIGNIFICANT_FIRST ? 15 : 14] = (u32)(length << 3);
    w[MOST_SIGNIFICANT_FIRST ? 14 : 15] = (u32)(length >> 29);
  }
}

// Takes in the block that starts `done` bytes into the message.
KG_FUNCTION void absorb(u32* state, KG_GLOBAL const u32* in, u64 start, u64 length, u64 done,
                        bool aligned, u32 one) {
  const int count = length >= done + 64 ? 64 : (int)(length - done);
  u32 w[16];
  if (count == 64) {
    read_block(w, in, start + done, 64, aligned);
  } else {
    read_block(w, in, start + done, count, aligned);
    pad_block(w, count, length);
  }
  // The third argument is how many leading words are not known to the compiler.
#ifdef LENGTH
  compress(state, w, count > 0 ? (count + 3) / 4 : 0, one);
#else
  compress(state, w, 16, one);
#endif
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

#define FOR_EACH_MESSAGE(i, count) \
  for (u64 i = (u64)KG_GROUP * KG_BLOCK + KG_THREAD; i < count; i += (u64)KG_GROUPS * KG_BLOCK)

#ifdef LENGTH
KG_KERNEL hash_short(KG_GLOBAL const u32* in, u64 in_offset, KG_GLOBAL u8* out, u64 out_offset,
                     u64 count, u32 one) {
  in += in_offset / 4;
  out += out_offset;
  FOR_EACH_MESSAGE (i, count) {
    u32 state[STATE_WORDS];
    initialise(state);
    KG_UNROLL for (u64 done = 0; done < LENGTH + 9; done += 64) {
      absorb(state, in, i * LENGTH, LENGTH, done, LENGTH % 16 == 0, one);
    }
    write_digest(out, i * KEEP, state, KEEP, KEEP);
  }
}
#else
// Message i lies from bounds[i] up to bounds[i + 1] if `mixed`; otherwise each has `length` bytes.
KG_KERNEL hash_any(KG_GLOBAL const u32* in, u64 in_offset, KG_GLOBAL u8* out, u64 out_offset,
                   u64 count, u32 one, u32 keep, u64 length, u32 mixed,
                   KG_GLOBAL const u64* bounds) {
  FOR_EACH_MESSAGE (i, count) {
    const u64 start = in_offset + (mixed ? bounds[i] : i * length);
    const u64 size = mixed ? bounds[i + 1] - bounds[i] : length;
    u32 state[STATE_WORDS];
    initialise(state);
    KG_ROLLED for (u64 done = 0; done < size + 9; done += 64) {
      absorb(state, in, start, size, done, start % 16 == 0, one);
    }
    write_digest(out, out_offset + i * keep, state, keep, (u32)out_offset | keep);
  }
}
#endif
