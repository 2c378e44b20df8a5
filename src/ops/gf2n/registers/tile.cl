// A block's values pass through shared memory, so that its threads touch neighbouring addresses in
// device memory however long a value is.
//
// Where threads would meet in a bank, the 16-byte pairs are permuted within each row of banks.
// Padding would keep them apart too, but costs the asynchronous copies up to a sixth of their
// speed.

#define TILE_PAIRS (KG_BLOCK * VALUE_WORDS / 2)
#define CROWDING \
  (VALUE_WORDS % 16 == 0 ? 8 : VALUE_WORDS % 8 == 0 ? 4 : VALUE_WORDS % 4 == 0 ? 2 : 1)

// The place of the thread's pair from `first` on. The permutation repeats after 8 values, so a few
// registers serve all the passes over a tile.
KG_FUNCTION u32 place_of(u32 first) {
  const u32 period = 4 * VALUE_WORDS, pair = first % period + KG_THREAD;
  return first / period * period + (pair ^ pair / (period / CROWDING) % CROWDING);
}

KG_FUNCTION u32 own_place(u32 pair) {
  return (KG_THREAD * (VALUE_WORDS / 2) + pair) ^ KG_THREAD / (8 / CROWDING) % CROWDING;
}

KG_FUNCTION Value own_value(KG_LOCAL const KgPair* tile) {
  if (CROWDING == 1) return ((KG_LOCAL const Value*)tile)[KG_THREAD];
  Value value;
  KG_UNROLL_ON_GPU for (u32 i = 0; i < VALUE_WORDS / 2; ++i) {
    const KgPair pair = tile[own_place(i)];
    value.words[2 * i] = pair.low;
    value.words[2 * i + 1] = pair.high;
  }
  return value;
}

KG_FUNCTION void set_own_value(KG_LOCAL KgPair* tile, const Value value) {
  if (CROWDING == 1) {
    ((KG_LOCAL Value*)tile)[KG_THREAD] = value;
    return;
  }
  KG_UNROLL_ON_GPU for (u32 i = 0; i < VALUE_WORDS / 2; ++i) {
    const KgPair pair = {value.words[2 * i], value.words[2 * i + 1]};
    tile[own_place(i)] = pair;
  }
}

// Counts `first` through the passes in which a block moves a tile's pairs.
#define EACH_PASS(first) KG_UNROLL_ON_GPU for (u32 first = 0; first < TILE_PAIRS; first += KG_BLOCK)

KG_FUNCTION void fetch_tile(KG_LOCAL KgPair* tile, KG_GLOBAL const u8* from, u32 values) {
  const int left = (int)((values * VALUE_WORDS + 1) / 2 - KG_THREAD);
  EACH_PASS(first) {
    if ((int)first < left)
      kg_fetch(tile + place_of(first), (KG_GLOBAL const KgPair*)from + KG_THREAD + first);
  }
}

KG_FUNCTION void store_tile(KG_LOCAL const KgPair* tile, KG_GLOBAL u8* to, u32 values) {
  const u32 words = values * VALUE_WORDS;
  const int left = (int)(words / 2 - KG_THREAD);
  EACH_PASS(first) {
    if ((int)first < left) ((KG_GLOBAL KgPair*)to + KG_THREAD)[first] = tile[place_of(first)];
  }
  if (VALUE_WORDS % 2 == 1 && words % 2 == 1 && KG_THREAD == 0)
    ((KG_GLOBAL u64*)to)[words - 1] = tile[words / 2].low;
}
