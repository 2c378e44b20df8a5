// AES rounds by look-up. The state is four words, a column each, with row r in byte r.
//
// Table r holds what a byte of row r adds to a column. Each entry is stored 32 times, once in each
// bank, so no look-up conflicts. Where local memory holds fewer than four tables (TABLES), the
// others are rotations of those.

#define TABLE_WORDS (256 * 32)

// Row r of a column comes from r columns to the right; in decryption, to the left.
#define SOURCE_COLUMN(column, row) (((column) + (DECRYPT ? 3 : 1) * (row)) & 3)

// `first_table` is there SOURCE_COPIES times. All blocks start together, and would queue for the
// few cache lines of one copy.
KG_FUNCTION void fill_tables(KG_LOCAL u32* tables, KG_GLOBAL const u32* first_table) {
  KG_UNROLL_ON_GPU for (u32 first = 0; first < TABLE_WORDS / 4; first += KG_BLOCK) {
    const u32 i = first + KG_THREAD;
    if (TABLE_WORDS / 4 % KG_BLOCK != 0 && i >= TABLE_WORDS / 4) break;
    const u32 entry = first_table[KG_GROUP % SOURCE_COPIES * 256 + i / 8];
    KG_UNROLL for (int row = 0; row < TABLES; ++row) {
      uint4 copies;
      copies.x = copies.y = copies.z = copies.w = kg_rotl(entry, 8 * row);
      ((KG_LOCAL uint4*)(tables + row * TABLE_WORDS))[i] = copies;
    }
  }
  KG_BARRIER();
}

KG_FUNCTION u32 look_up(KG_LOCAL const u32* tables, u32 column, int row) {
  const u32 entry =
      kg_index_by_byte(tables + KG_LANE, 128, column, row)[row % TABLES * TABLE_WORDS];
  return kg_rotl_bytes(entry, row - row % TABLES);
}

// One column of the next state, without the share of row `omitted` (4 omits none).
KG_FUNCTION u32 next_column(KG_LOCAL const u32* tables, const u32* state, int column, u32 key,
                            int omitted) {
  KG_UNROLL for (int row = 0; row < 4; ++row) {
    if (row != omitted) key ^= look_up(tables, state[SOURCE_COLUMN(column, row)], row);
  }
  return key;
}

KG_FUNCTION void table_round(KG_LOCAL const u32* tables, u32* pair, const u32* key) {
  u32 old[8];
  KG_UNROLL for (int i = 0; i < 8; ++i) old[i] = pair[i];
  KG_UNROLL for (int i = 0; i < 8; ++i) {
    pair[i] = next_column(tables, old + (i & 4), i % 4, key[i % 4], 4);
  }
}
