// All the rounds of AES on a pair of blocks, and the short cut through the first two for counters
// that differ only in their last byte.

typedef struct {
  u32 round[15][4];
  u32 planes[8];  // The last round key but one again, for sliced_rounds.
} Keys;

// What rounds 0 to 2 make of a counter, less the share of its last byte. That byte reaches one
// column in round 1, and so one row of each column in round 2.
typedef struct {
  u32 last_word, column, state[4];
} Head;

KG_FUNCTION Head head_of(KG_LOCAL const u32* tables, u64 high, u64 low, const Keys* keys) {
  u32 first[4] = {(u32)(high >> 32), (u32)high, (u32)(low >> 32), (u32)low};
  u32 second[4];
  Head head;
  KG_UNROLL for (int c = 0; c < 4; ++c) first[c] = kg_swap_bytes(first[c]) ^ keys->round[0][c];
  KG_UNROLL for (int c = 0; c < 4; ++c) {
    second[c] = next_column(tables, first, c, keys->round[1][c], c == 0 ? 3 : 4);
  }
  KG_UNROLL for (int c = 0; c < 4; ++c) {
    head.state[c] = next_column(tables, second, c, keys->round[2][c], -c & 3);
  }
  head.last_word = first[3];
  head.column = second[0];
  return head;
}

KG_FUNCTION void start_counter(KG_LOCAL const u32* tables, const Head* head, u32 counter,
                               u32* state) {
  const u32 column = head->column ^ look_up(tables, head->last_word ^ counter << 24, 3);
  KG_UNROLL for (int c = 0; c < 4; ++c) state[c] = head->state[c] ^ look_up(tables, column, -c & 3);
}

KG_FUNCTION void remaining_rounds(KG_LOCAL const u32* tables, const Keys* keys, u32* pair,
                                  bool deep) {
  KG_UNROLL_ON_GPU for (int round = COUNTER ? 3 : 1; round < ROUNDS - 1; ++round) {
    table_round(tables, pair, keys->round[round]);
  }
  if (deep) {
    shift_rows(pair);
  } else {
    table_round(tables, pair, keys->round[ROUNDS - 1]);
  }
  sliced_rounds(pair, keys->planes, deep);
}
