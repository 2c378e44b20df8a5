// A product of matrices whose elements fit in a thread's registers. A thread keeps TILE_ROWS x
// TILE_COLUMNS sums of unreduced products, and reduces each only once. The factors come through L1.
// Bound by the products of words: three for elements of 128 bits.
//
// The inner dimension is cut into slices of `slice` terms, and each slice makes a matrix of its own
// in `out`. Steps count elements.
//
// A warp's lanes take neighbouring columns. With ALONG_TERMS, for a product of very few columns,
// they take neighbouring terms instead, and each lane of a slice makes a matrix.

#define COLUMN_LANES (ALONG_TERMS ? 1 : 32)
#define TERM_LANES (32 / COLUMN_LANES)

// Where a term is few instructions, the loads of two are in flight together.
#if ALONG_TERMS && TWO_TERMS
#define OVER_TERMS _Pragma("unroll 4")
#elif TWO_TERMS
#define OVER_TERMS _Pragma("unroll 2")
#else
#define OVER_TERMS KG_ROLLED
#endif

#define TERMS_AHEAD 8

typedef struct {
  u64 a_row, a_inner, b_inner, b_column, out_row, out_column;
} Steps;

typedef struct {
  Product pairs;
  u64 diagonal[DIAGONAL_WORDS];
} Sum;

KG_FUNCTION Element load_element(KG_GLOBAL const u8* at) {
  const Value value = broadcast(at);
  return lane_of(&value, 0);
}

KG_FUNCTION void store_element(KG_GLOBAL u8* at, const Element element) {
  if (ELEMENT_BYTES == 1) *at = element.words[0];
  if (ELEMENT_BYTES == 2) *(KG_GLOBAL unsigned short*)at = element.words[0];
  if (ELEMENT_BYTES == 4) *(KG_GLOBAL u32*)at = element.words[0];
  if (ELEMENT_BYTES >= 8) *(KG_GLOBAL Element*)at = element;
}

KG_LARGE_FUNCTION void add_term(Sum* sum, const Element* a, const Element* b) {
#if N <= 32 && !CLMUL
  sum->pairs.words[0] ^= carryless_32(a->words[0], b->words[0]);
#else
  add_diagonal(sum->diagonal, a->words, b->words);
  add_pairs(sum->pairs.words, a->words, b->words);
#endif
}

// A warp asks for a later term with one instruction. Its last lanes ask for the tile's rows of a,
// and the others spread over its columns of b. Returns the lane's element in the first term.
KG_FUNCTION u64 asked_for(const Steps* steps, u64 top, u64 rows, u64 left, u64 columns) {
  const u64 row = top + 31 - KG_LANE;
  const u64 column = left + KG_LANE * 32 * TILE_COLUMNS / (32 - TILE_ROWS);
  if (KG_LANE >= 32 - TILE_ROWS) return (row < rows ? row : top) * steps->a_row;
  return (column < columns ? column : left) * steps->b_column;
}

KG_KERNEL gf_matmul(KG_GLOBAL const u8* a, u64 a_at, KG_GLOBAL const u8* b, u64 b_at,
                    KG_GLOBAL u8* out, u64 out_at, u64 rows, u64 inner, u64 columns,
                    const Steps steps, u64 tiles, u32 band, u64 slice, const Modulus modulus) {
  const u64 across = (columns + COLUMN_LANES * TILE_COLUMNS - 1) / (COLUMN_LANES * TILE_COLUMNS);
  EACH_WARP(job, (inner + slice - 1) / slice * tiles) {
    const Tile tile = tile_at(job % tiles, band, across);
    const u64 top = tile.down * TILE_ROWS,
              left = tile.across * COLUMN_LANES * TILE_COLUMNS + KG_LANE % COLUMN_LANES;
    if (top >= rows || left >= columns) continue;
    const u64 first = job / tiles * slice + KG_LANE % TERM_LANES;
    const u64 end = (job / tiles + 1) * slice < inner ? (job / tiles + 1) * slice : inner;
    // A place past an edge takes the tile's first row or column, and is not stored.
    KG_GLOBAL const u8 *x_at[TILE_ROWS], *y_at[TILE_COLUMNS];
    KG_UNROLL for (int r = 0; r < TILE_ROWS; ++r) {
      const u64 row = top + r < rows ? top + r : top;
      x_at[r] = a + a_at + (row * steps.a_row + first * steps.a_inner) * ELEMENT_BYTES;
    }
    KG_UNROLL for (int c = 0; c < TILE_COLUMNS; ++c) {
      const u64 column = left + 32 * c < columns ? left + 32 * c : left;
      y_at[c] = b + b_at + (column * steps.b_column + first * steps.b_inner) * ELEMENT_BYTES;
    }
    const bool asks_for_a = KG_LANE >= 32 - TILE_ROWS;
    const u64 ahead_step = (asks_for_a ? steps.a_inner : steps.b_inner) * ELEMENT_BYTES;
    KG_GLOBAL const u8* ahead =
        (asks_for_a ? a + a_at : b + b_at) + (first + TERMS_AHEAD) * ahead_step +
        asked_for(&steps, top, rows, left - KG_LANE, columns) * ELEMENT_BYTES;
    Sum sums[TILE_ROWS * TILE_COLUMNS] = {{{{0}}}};
    OVER_TERMS for (u32 terms = (end + TERM_LANES - 1 - first) / TERM_LANES; terms != 0; --terms) {
      Element x[TILE_ROWS], y[TILE_COLUMNS];
      KG_UNROLL for (int r = 0; r < TILE_ROWS; ++r) {
        x[r] = load_element(x_at[r]);
        x_at[r] += TERM_LANES * steps.a_inner * ELEMENT_BYTES;
      }
      KG_UNROLL for (int c = 0; c < TILE_COLUMNS; ++c) {
        y[c] = load_element(y_at[c]);
        y_at[c] += TERM_LANES * steps.b_inner * ELEMENT_BYTES;
      }
      if (!ALONG_TERMS && terms > TERMS_AHEAD) kg_prefetch(ahead);
      ahead += ahead_step;
      KG_UNROLL_ON_GPU for (int i = 0; i < TILE_ROWS * TILE_COLUMNS; ++i)
          add_term(sums + i, x + i / TILE_COLUMNS, y + i % TILE_COLUMNS);
    }
    KG_UNROLL_ON_GPU for (int i = 0; i < TILE_ROWS * TILE_COLUMNS; ++i) {
      const u64 row = top + i / TILE_COLUMNS, column = left + 32 * (i % TILE_COLUMNS);
      if (row >= rows || column >= columns) continue;
      place_diagonal(sums[i].pairs.words, sums[i].diagonal);
      const u64 at = (job / tiles * TERM_LANES + KG_LANE % TERM_LANES) * rows * columns +
                     row * steps.out_row + column * steps.out_column;
      store_element(out + out_at + at * ELEMENT_BYTES, reduce(sums[i].pairs, &modulus));
    }
  }
}
