// AES on two units at once. Table rounds are bound by shared memory, 16 look-ups each, and leave
// the logic pipe nearly idle. So the last round is bitsliced, and for DEEP_PAIRS of every four
// pairs of blocks the one before it too: one warp's logic runs under other warps' look-ups.
// Bound by shared memory: 16 (ROUNDS - 1) - 4 DEEP_PAIRS look-ups a block.
//
// A warp takes a tile of `span` blocks, which is 64, 128 or 256, and each thread its own in pairs.
// In counter mode a tile's counters differ only in their last byte, which saves most look-ups of
// the first two rounds.

KG_FUNCTION uint4 added(uint4 sum, const u32* words) {
  sum.x ^= words[0];
  sum.y ^= words[1];
  sum.z ^= words[2];
  sum.w ^= words[3];
  return sum;
}

KG_FUNCTION void start_text(uint4 text, const Keys* keys, u32* state) {
  text = added(text, keys->round[0]);
  state[0] = text.x;
  state[1] = text.y;
  state[2] = text.z;
  state[3] = text.w;
}

KG_FUNCTION void store_bytes(KG_GLOBAL u8* out, uint4 block, int count) {
  KG_ROLLED for (int i = 0; i < count; ++i) {
    const u32 word = i < 4 ? block.x : i < 8 ? block.y : i < 12 ? block.z : block.w;
    out[i] = (u8)(word >> 8 * (i % 4));
  }
}

// Offsets count blocks. In counter mode, tiles start where the counter is a multiple of `span`, so
// the first may start `skew` blocks before the data.
KG_KERNEL aes(KG_GLOBAL const uint4* in, u64 in_offset, KG_GLOBAL uint4* out, u64 out_offset,
              u64 bytes, u32 span, u64 counter_high, u64 counter_low,
              KG_GLOBAL const u32* first_table, const Keys keys) {
  KG_LOCAL_POOL(tables);
  fill_tables(tables, first_table);

  const u32 skew = COUNTER ? (u32)counter_low & (span - 1) : 0;
  const u64 end = 16 * skew + bytes;
  // Neighbouring warps take their deep pairs at different times, and so do those of one scheduler,
  // which has every fourth.
  u32 turn = KG_THREAD / 32 + KG_THREAD / 128;
  for (u64 tile = span * (u64)KG_WARP; 16 * tile < end; tile += span * (u64)KG_WARPS) {
    // The tile's bytes from `first` up to `last` are data.
    const int first = tile == 0 ? 16 * (int)skew : 0;
    const int last = (int)(end - 16 * tile < 16 * span ? end - 16 * tile : 16 * span);
    const u64 low = counter_low - skew + tile;
    Head head;
    if (COUNTER) head = head_of(tables, counter_high + (low < tile), low / 256 * 256, &keys);
    KG_GLOBAL const uint4* from = in + (in_offset + tile - skew + KG_LANE);
    KG_GLOBAL uint4* to = out + (out_offset + tile - skew + KG_LANE);

    KG_ROLLED for (int block = 0; block < (int)span; block += 64, from += 64, to += 64) {
      uint4 text[2];
      u32 pair[8];
      KG_UNROLL for (int i = 0; i < 2; ++i) {
        const int at = 16 * (block + 32 * i + (int)KG_LANE);
        text[i].x = text[i].y = text[i].z = text[i].w = 0;
        if ((!COUNTER || at >= first) && at < last) text[i] = from[32 * i];
        if (COUNTER) {
          start_counter(tables, &head, (u32)low + at / 16, pair + 4 * i);
        } else {
          start_text(text[i], &keys, pair + 4 * i);
          text[i].x = text[i].y = text[i].z = text[i].w = 0;
        }
      }
      remaining_rounds(tables, &keys, pair, DEEP_PAIRS > 0 && turn++ % 4 < DEEP_PAIRS);
      KG_UNROLL for (int i = 0; i < 2; ++i) {
        const int at = 16 * (block + 32 * i + (int)KG_LANE);
        text[i] = added(added(text[i], pair + 4 * i), keys.round[ROUNDS]);
        if ((!COUNTER || at >= first) && at + 16 <= last) to[32 * i] = text[i];
      }
      if (COUNTER && last % 16 != 0 && (last / 16 & ~32) == block + (int)KG_LANE) {
        const int i = last / 16 & 32;
        store_bytes((KG_GLOBAL u8*)(to + i), i == 0 ? text[0] : text[1], last % 16);
      }
    }
  }
}
