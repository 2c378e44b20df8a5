// Products by the transforms of fourier_axes.hpp, over the whole device. Bound by carry-less
// multiplies: three for every two points of each axis, at each point.
//
// AXES has the lengths, a byte each, the slowest axis first. They are split into a few groups, and
// one launch does the axes from FIRST_AXIS up to END_AXIS in shared memory, LINES lines to a block.
// The last group's launch does both factors, their product, and the way back.
//
// Piece i has the coordinate i modulo its length on each axis. So a line of the first group has the
// pieces that lie STRIDE apart, and neighbouring lines have neighbouring pieces. Each later group
// finds the same within a row of STRIDE points, and only shared memory sees the permutation.

#define LENGTH(axis) ((u32)((u64)AXES >> 8 * (axis) & 0xff))
#define ROOTS(axis) (LENGTH(axis) / 2 * (LENGTH(axis) / 2))
#define ONES_61 (((u64)1 << 61) - 1)

KG_FUNCTION u32 points_of(int first, int end) {
  u32 points = 1;
  KG_UNROLL for (int axis = 0; axis < 8; ++axis) {
    if (axis >= first && axis < end && LENGTH(axis) != 0) points *= LENGTH(axis);
  }
  return points;
}

#define POINTS points_of(0, 8)
#define LINE points_of(FIRST_AXIS, END_AXIS)
#define STRIDE points_of(END_AXIS, 8)
#define TILE (LINE * LINES)

// Which point of its line a piece is. The way back takes the same roots, which negates coordinates.
KG_FUNCTION u32 point_of(u32 piece, bool is_back) {
  if (is_back) piece = LINE * STRIDE - piece;
  u32 point = 0;
  KG_UNROLL for (int axis = FIRST_AXIS; axis < END_AXIS; ++axis) point =
      point * LENGTH(axis) + piece % LENGTH(axis);
  return point;
}

KG_FUNCTION u64 wrapped(u64 low, u64 high) { return (low & ONES_61) ^ low >> 61 ^ high << 3; }

// Transforms `size` points along one axis. A thread makes outputs k and -k together: with
// s = x_j + x_-j, w the root to the jk and c = w + 1 / w, output k gains s w + x_-j c, and the two
// differ by s c. `roots` has (w, c) by k and then j, and one such table for each axis in turn.
KG_FUNCTION void transform_axis(KG_LOCAL const u64* from, KG_LOCAL u64* to, u32 size, u32 length,
                                u32 stride, KG_GLOBAL const KgPair* roots) {
  const u32 pairs = length / 2, lines = size / length;
  // With SHARES_POINTS a thread makes several such pairs, which share its reads of the points.
  const u32 each = !SHARES_POINTS ? 1 : pairs % 3 == 0 ? 3 : pairs % 2 == 0 ? 2 : 1;
  KG_ROLLED for (u32 item = KG_THREAD; item < pairs / each * lines; item += KG_BLOCK) {
    const u32 k = item / lines * each + 1, line = item % lines;
    const u32 base = line / stride * stride * length + line % stride;
    u64 total = from[base];
    KgPair sums[3], gaps[3];
    KG_UNROLL for (u32 i = 0; i < each; ++i) {
      sums[i].low = total;
      sums[i].high = gaps[i].low = gaps[i].high = 0;
    }
#if CLMUL
    KG_UNROLL_ON_GPU
#else
    KG_ROLLED
#endif
    for (u32 j = 1; j <= pairs; ++j) {
      const u64 mirror = from[base + (length - j) * stride];
      const u64 sum = from[base + j * stride] ^ mirror;
      KG_UNROLL for (u32 i = 0; i < each; ++i) {
        const KgPair root = roots[(k + i - 1) * pairs + j - 1];
        add_carryless(sum, root.low, &sums[i].low, &sums[i].high);
        add_carryless(mirror, root.high, &sums[i].low, &sums[i].high);
        add_carryless(sum, root.high, &gaps[i].low, &gaps[i].high);
      }
      total ^= sum;
    }
    KG_UNROLL for (u32 i = 0; i < each; ++i) {
      to[base + (k + i) * stride] = wrapped(sums[i].low, sums[i].high);
      to[base + (length - k - i) * stride] =
          wrapped(sums[i].low ^ gaps[i].low, sums[i].high ^ gaps[i].high);
    }
    if (k == 1) to[base] = total;
  }
}

// Transforms `tiles` tiles along the group's axes, back and forth between two rooms, and returns
// the one that has the result. Point m of line l is at m * LINES + l in its tile.
KG_FUNCTION KG_LOCAL u64* transform(KG_LOCAL u64* from, KG_LOCAL u64* to, u32 tiles,
                                    KG_GLOBAL const KgPair* roots) {
  KG_GLOBAL_BARRIER();
  KG_UNROLL for (int axis = 0; axis < FIRST_AXIS; ++axis) roots += ROOTS(axis);
  KG_UNROLL for (int axis = FIRST_AXIS; axis < END_AXIS; ++axis) {
    transform_axis(from, to, tiles * TILE, LENGTH(axis), points_of(axis + 1, END_AXIS) * LINES,
                   roots);
    roots += ROOTS(axis);
    KG_BARRIER();
    KG_LOCAL u64* const done = to;
    to = from;
    from = done;
  }
  return from;
}

// Only the last pass may lie past the tile, so no branch keeps the others' loads apart.
#define EACH_POINT(i)                                                                         \
  KG_UNROLL_ON_GPU for (u32 i = KG_THREAD, pass = 0; pass < (TILE + KG_BLOCK - 1) / KG_BLOCK; \
                        ++pass, i += KG_BLOCK) if (pass < TILE / KG_BLOCK || i < TILE)

// `spectra` has a row of POINTS for each of `count` first factors, then one for each second factor.
// A factor is `bits` bits of its row, from bit `first` on.
#define PARAMETERS                                                                   \
  ROWS(a), u32 a_first, u32 a_bits, ROWS(b), u32 b_first, u32 b_bits, ROWS(spectra), \
      KG_GLOBAL const KgPair *roots, u32 rows, u32 count

// The piece that starts `at` bits into a factor.
KG_FUNCTION u32 piece_of(KG_GLOBAL const u32* row, u32 first, u32 bits, u32 at) {
  const u32 kept = at >= bits ? 0 : bits - at < PIECE_BITS ? bits - at : PIECE_BITS;
  const u32 word = (first + (kept != 0 ? at : 0)) / 32, shift = (first + at) % 32;
  const u32 low = row[word], high = row[word + (shift + kept > 32)];
  return kg_funnel(low, high, shift) & ((1 << kept) - 1);
}

#ifdef KG_ENTRY_gf_fourier_middle

KG_KERNEL gf_fourier_middle(PARAMETERS) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL u64* const room = (KG_LOCAL u64*)pool;
  kg_take_turn();
  KG_GLOBAL u64* const first = ROW(spectra, 0) + KG_GROUP * TILE;
  const u32 left = count * POINTS - KG_GROUP * TILE;
  EACH_POINT(i) {
    const u32 at = point_of(i % LINE, false) * LINES + i / LINE;
    const u32 from = LINES == 1 || i < left ? i : 0;
    room[at] = first[from];
    room[TILE + at] = first[count * POINTS + from];
  }
  KG_LOCAL u64* const both = transform(room, room + 2 * TILE, 2, roots);
  KG_ROLLED for (u32 i = KG_THREAD; i < TILE; i += KG_BLOCK) {
    u64 low = 0, high = 0;
    add_carryless(both[i], both[TILE + i], &low, &high);
    both[i] = wrapped(low, high);
  }
  KG_LOCAL const u64* const product = transform(both, both + TILE, 1, roots);
  EACH_POINT(i) {
    if (i < left) first[i] = product[point_of(i % LINE, true) * LINES + i / LINE];
  }
}

#else

// An outer group, on `rows` rows. The outermost takes its pieces from the factors on the way in,
// and on the way back leaves the product's in order, in the first factors' rows.
KG_KERNEL KG_ENTRY(PARAMETERS) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL u64* const room = (KG_LOCAL u64*)pool;
  kg_take_turn();
  // A block is a multiple of LINES, so a thread stays on one line. One past the end repeats the
  // block's first line, and stores nothing.
  const bool present = KG_GROUP * LINES + KG_THREAD % LINES < rows * (POINTS / LINE);
  const u32 line = KG_GROUP * LINES + (present ? KG_THREAD % LINES : 0);
  const u32 outer = line / STRIDE, inner = line % STRIDE;
  KG_GLOBAL u64* const points = ROW(spectra, 0) + outer * LINE * STRIDE;
#if defined(KG_ENTRY_gf_fourier_forward) && FIRST_AXIS == 0
  KG_GLOBAL const u64* const factor = outer < count ? ROW(a, outer) : ROW(b, outer - count);
  const u32 first = outer < count ? a_first : b_first, bits = outer < count ? a_bits : b_bits;
#endif
  EACH_POINT(i) {
    const u32 piece = i / LINES * STRIDE + inner;
#ifdef KG_ENTRY_gf_fourier_back
    room[i] = points[piece];
#else
    KG_LOCAL u64* const point = room + point_of(piece, false) * LINES + i % LINES;
#if FIRST_AXIS == 0
    *point = piece_of((KG_GLOBAL const u32*)factor, first, bits, PIECE_BITS * piece);
#else
    *point = points[piece];
#endif
#endif
  }
  KG_LOCAL const u64* const done = transform(room, room + TILE, 1, roots);
  EACH_POINT(i) {
    if (!present) continue;
    const u32 piece = i / LINES * STRIDE + inner;
#ifdef KG_ENTRY_gf_fourier_back
    const u64 point = done[point_of(piece, true) * LINES + i % LINES];
    points[piece] = point ^ (FIRST_AXIS == 0 ? (point >> 60) * ONES_61 : 0);
#else
    points[piece] = done[i];
#endif
  }
}

#endif
