// A team of TEAM threads to each product of elements of ROW_WORDS words. The product is made and,
// with REDUCES, reduced in shared memory, so device memory sees only the operands and the result.
// SINGLE says that one row of b serves for all. Bound by its products.
//
// The factors are cut into slices of WORDS words, one for each member. Member t multiplies each
// slice s of a by slice t - s of b. That sums to column t until the index wraps, and to column
// t + TEAM after, so every member does the same work. Neighbouring threads are the same member of
// different teams, so a warp wraps together.

// The factors lie where the upper columns will.
#define A(slice) LOW(TEAM + (slice))
#define B(slice) HIGH(TEAM + (slice))

typedef struct {
  u64 words[WORDS];
} Slice;

typedef struct {
  u64 pairs[PRODUCT_WORDS], diagonal[DIAGONAL_WORDS];
} Column;

KG_FUNCTION Slice slice_at(KG_LOCAL const u64* slot) {
  Slice slice;
  KG_UNROLL for (int w = 0; w < WORDS; ++w) slice.words[w] = slot[w];
  return slice;
}

KG_LARGE_FUNCTION void add_slice_product(Column* sum, const Slice a, const Slice b) {
  add_diagonal(sum->diagonal, a.words, b.words);
  add_pairs(sum->pairs, a.words, b.words);
}

KG_FUNCTION void store_column(KG_LOCAL u64* slots, u32 column, Column sum) {
  place_diagonal(sum.pairs, sum.diagonal);
  KG_UNROLL for (int w = 0; w < WORDS; ++w) {
    slots[LOW(column) + w] = sum.pairs[w];
    slots[HIGH(column) + w] = sum.pairs[WORDS + w];
  }
}

// Counts `i` through the first `end` words of each team's row, with the whole block.
#define EACH_WORD(i, end)                            \
  KG_UNROLL_ON_GPU for (u32 i = KG_THREAD, pass = 0; \
                        pass < (TEAMS * (end) + KG_BLOCK - 1) / KG_BLOCK; ++pass, i += KG_BLOCK)

// The place of word w of a team's lowest slices.
KG_FUNCTION u32 place_of(u32 team, u32 w) { return team * SLOT_WORDS + LOW(w / WORDS) + w % WORDS; }

KG_KERNEL gf_team_product(ROWS(a), ROWS(b), ROWS(out), u32 count) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL u64* const all = (KG_LOCAL u64*)pool;
  KG_LOCAL u64* const slots = all + KG_THREAD % TEAMS * SLOT_WORDS;
  const u32 t = KG_THREAD / TEAMS;
  for (u32 i = KG_THREAD; i < SLOT_STEP; i += KG_BLOCK) all[HIGH(-1) + i] = 0;

  for (u32 first = KG_GROUP * TEAMS; first < count; first += KG_GROUPS * TEAMS) {
    const u32 teams = count - first < TEAMS ? count - first : TEAMS;
    KG_GLOBAL const u64 *const a_rows = ROW(a, first), *const b_rows = ROW(b, first);
    u64 x[WORDS], y[WORDS];
    EACH_WORD(i, TEAM * WORDS) {
      const u32 team = i / (TEAM * WORDS), w = i % (TEAM * WORDS);
      const bool present = i < teams * TEAM * WORDS && w < ROW_WORDS;
      const u64 at = (u64)KG_THREAD + pass * KG_BLOCK - team * (TEAM * WORDS - ROW_WORDS);
      x[pass] = present ? a_rows[at] : 0;
      y[pass] = present && !SQUARES ? b_rows[SINGLE ? w : at] : 0;
    }
    EACH_WORD(i, TEAM * WORDS) {
      const u32 place = place_of(i / (TEAM * WORDS), i % (TEAM * WORDS));
      all[A(0) + place] = x[pass];
      if (!SQUARES) all[B(0) + place] = y[pass];
    }
    KG_GLOBAL_BARRIER();

#if SQUARES
    const Slice own = slice_at(slots + A(t));
    KG_BARRIER();
    KG_UNROLL for (int w = 0; w < WORDS; ++w) {
      const KgPair square = carryless_square(own.words[w]);
      slots[LOW(2 * t + 2 * w / WORDS) + 2 * w % WORDS] = square.low;
      slots[LOW(2 * t + (2 * w + 1) / WORDS) + (2 * w + 1) % WORDS] = square.high;
    }
#else
    const Column nothing = {{0}};
    Column sum = nothing;
    KG_ROLLED for (u32 s = 0; s < TEAM; ++s) {
      add_slice_product(&sum, slice_at(slots + A(s)),
                        slice_at(slots + B(s <= t ? t - s : t + TEAM - s)));
      if (s != t) continue;
      store_column(slots, t, sum);
      sum = nothing;
    }
    KG_BARRIER();
    store_column(slots, TEAM + t, sum);
#endif
    KG_BARRIER();

#if REDUCES
    const Product product = product_from(slots, t);
    KG_UNROLL_ON_GPU for (int w = 0; w < WORDS; ++w) x[w] = reduced_bits(&product, 64 * w);
    KG_BARRIER();
    KG_UNROLL for (int w = 0; w < WORDS; ++w) { slots[LOW(t) + w] = x[w]; }
    KG_BARRIER();
#endif
    const u32 words = REDUCES ? ROW_WORDS : 2 * ROW_WORDS;
    EACH_WORD(i, words) {
      if (i >= teams * words) continue;
      const u32 place = place_of(i / words, i % words);
      (ROW(out, first) + KG_THREAD)[pass * KG_BLOCK] =
          all[place] ^ (REDUCES ? 0 : all[HIGH(-1) + place]);
    }
    KG_BARRIER();
  }
}
