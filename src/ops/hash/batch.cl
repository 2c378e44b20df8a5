// A thread hashes a message. Bound by the logic pipe, or for MD5 by device memory.
//
// With LENGTH and KEEP defined, the batch is of short messages of that length and both buffers are
// aligned: the padding is then constant, and the compiler folds it through the rounds.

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

#ifdef LENGTH
KG_KERNEL hash_short(KG_GLOBAL const u32* in, u64 in_offset, KG_GLOBAL u8* out, u64 out_offset,
                     u64 count, u32 one) {
  in += in_offset / 4;
  out += out_offset;
  KG_ACROSS_GRID(u64, i, count) {
    u32 state[STATE_WORDS];
    initialise(state);
    KG_UNROLL for (int done = 0; done < LENGTH + 9; done += 64) {
      const int bytes = LENGTH - done < 64 ? LENGTH - done : 64;
      u32 w[16];
      read_block(w, in, i * LENGTH + done, bytes, LENGTH % 16 == 0);
      if (bytes < 64) pad_block(w, bytes, LENGTH);
      // The third argument is how many leading words are not known to the compiler.
      compress(state, w, bytes > 0 ? (bytes + 3) / 4 : 0, one);
    }
    write_digest(out, i * KEEP, state, KEEP, KEEP);
  }
}
#else
// Message i lies from bounds[i] up to bounds[i + 1] if `mixed`; otherwise each has `length` bytes.
KG_KERNEL hash_any(KG_GLOBAL const u32* in, u64 in_offset, KG_GLOBAL u8* out, u64 out_offset,
                   u64 count, u32 one, u32 keep, u64 length, u32 mixed,
                   KG_GLOBAL const u64* bounds) {
  KG_ACROSS_GRID(u64, i, count) {
    const u64 start = in_offset + (mixed ? bounds[i] : i * length);
    const u64 size = mixed ? bounds[i + 1] - bounds[i] : length;
    u32 state[STATE_WORDS];
    initialise(state);
    Reader reader = {0};
    start_reading(&reader, in, start, size);
    KG_ROLLED for (bool is_last = false; !is_last;) {
      u32 w[16];
      if (!read_usual_block(w, &reader)) {
        const int bytes = read_any_block(w, &reader);
        if (bytes < 64) pad_block(w, bytes, size);
        is_last = bytes < 56;
      }
      compress(state, w, 16, one);
    }
    write_digest(out, out_offset + i * keep, state, keep, (u32)out_offset | keep);
  }
}
#endif
