// The transforms of transform_plan.hpp, over GF(2^16) modulo x^16 + x^5 + x^3 + x + 1. Symbols are
// bitsliced: a thread holds 32 from each of two rows, and multiplies them by a constant with 256
// gates. Bound by logic.
//
// One launch does `levels` levels from `first_level` up, on a strip of all the rows. A block holds
// 2^levels rows of a few lines, and its threads swap rows through shared memory between levels. A
// line is 32 symbols wide. In `work`, a row has `units` lines, and each of its quarters has a Quad
// of every line. A shard's strip is cut in the same way, because its columns are independent.

typedef struct {
  u32 planes[16];
} Symbols;

typedef struct __attribute__((aligned(8))) {
  unsigned short index, scale, shard, ordinal;
} Slot;

typedef struct {
  u64 length, first, size;  // Of a shard, and of the strip in it.
  u32 listed;               // Whether a shard's row is its number in the code, or its ordinal.
  u32 is_scaled, units, rows, source_blocks, block_levels, first_level, levels;
} Pass;

// Turns 32 symbols into 16 planes of bits, or back.
KG_LARGE_FUNCTION void slice(Symbols* x) {
  KG_UNROLL for (int shift = 1; shift < 16; shift *= 2) {
    KG_UNROLL for (int i = 0; i < 16; ++i) {
      if ((i & shift) == 0)
        kg_exchange_bits(x->planes + i, x->planes + i + shift, shift, ~0u / ((1u << shift) + 1));
    }
  }
}

// x or 0, for a bit of 1 or 0, on the multiply pipe.
KG_FUNCTION u32 times_bit(u32 x, u32 bit) {
#if KG_PTX
  asm("mul.lo.u32 %0, %0, %1;" : "+r"(x) : "r"(bit));
  return x;
#else
  return x & -bit;
#endif
}

// The lowest MULTIPLIED_BITS bits of the factor go to the multiply pipe, and one gate then adds two
// of their terms.
KG_LARGE_FUNCTION void add_multiple(Symbols* sum, const Symbols* y, u32 factor) {
  u32 p[31];
  KG_UNROLL for (int j = 0; j < 31; ++j) p[j] = j < 16 ? sum->planes[j] : 0;
  KG_UNROLL for (int i = 0; i < MULTIPLIED_BITS; i += 2) {
    KG_UNROLL for (int j = 0; j <= 16; ++j) {
      p[i + j] ^= (j < 16 ? times_bit(y->planes[j % 16], factor >> i & 1) : 0) ^
                  (j > 0 ? times_bit(y->planes[(j + 15) % 16], factor >> (i + 1) & 1) : 0);
    }
  }
  KG_UNROLL for (int i = MULTIPLIED_BITS; i < 16; ++i) {
    const u32 mask = (int)(factor << (31 - i)) >> 31;
    KG_UNROLL for (int j = 0; j < 16; ++j) p[i + j] = KG_GATE(0x78, p[i + j], y->planes[j], mask);
  }
  KG_UNROLL for (int j = 30; j >= 16; --j) {
    p[j - 11] ^= p[j];
    p[j - 13] ^= p[j];
    p[j - 15] ^= p[j];
    p[j - 16] ^= p[j];
  }
  KG_UNROLL for (int j = 0; j < 16; ++j) sum->planes[j] = p[j];
}

KG_FUNCTION void add(Symbols* sum, const Symbols y) {
  KG_UNROLL for (int j = 0; j < 16; ++j) sum->planes[j] ^= y.planes[j];
}

KG_FUNCTION Symbols scaled(const Symbols x, u32 factor) {
  Symbols product = {{0}};
  add_multiple(&product, &x, factor);
  return product;
}

KG_FUNCTION Quad quarter(const Symbols* x, int q) {
  const Quad quad = {
      {x->planes[4 * q], x->planes[4 * q + 1], x->planes[4 * q + 2], x->planes[4 * q + 3]}};
  return quad;
}

KG_FUNCTION void set_quarter(Symbols* x, int q, const Quad quad) {
  KG_UNROLL for (int i = 0; i < 4; ++i) x->planes[4 * q + i] = quad.words[i];
}

// `line` is the line's first Quad in row 0.
KG_FUNCTION Symbols load_row(KG_GLOBAL const Quad* line, u32 row, u32 units) {
  Symbols x;
  KG_UNROLL for (int q = 0; q < 4; ++q) set_quarter(&x, q, line[(4 * row + q) * units]);
  return x;
}

KG_FUNCTION void store_row(KG_GLOBAL Quad* line, u32 row, u32 units, const Symbols x) {
  KG_UNROLL for (int q = 0; q < 4; ++q) line[(4 * row + q) * units] = quarter(&x, q);
}

KG_FUNCTION u64 strip_start(const Pass* pass, const Slot slot) {
  return (pass->listed ? slot.shard : slot.ordinal) * pass->length + pass->first;
}

KG_FUNCTION Symbols load_shard(KG_GLOBAL const u8* shards, u64 shards_at, const Pass* pass,
                               const Slot slot, u32 unit) {
  Symbols x = {{0}};
  if (slot.scale == 0) return x;
  const u64 start = shards_at + strip_start(pass, slot);
  if (start % 16 == 0 && pass->size == 64 * pass->units) {
    x = load_row((KG_GLOBAL const Quad*)(shards + start) + unit, 0, pass->units);
  } else {
    KG_UNROLL for (int q = 0; q < 4; ++q) {
      const u32 at = 16 * (q * pass->units + unit);
      if (at >= pass->size) continue;
      set_quarter(&x, q,
                  is_inside(at, pass->size - at) ? load_inside(shards, start + at)
                                                 : load_bytes(shards, start + at, pass->size - at));
    }
  }
  return x;
}

KG_FUNCTION void store_shard(KG_GLOBAL u8* shards, u64 shards_at, const Pass* pass, const Slot slot,
                             u32 unit, Symbols x) {
  if (slot.scale == 0) return;
  if (pass->is_scaled) x = scaled(x, slot.scale);
  slice(&x);
  KG_UNROLL for (int q = 0; q < 4; ++q) {
    const u32 at = 16 * (q * pass->units + unit);
    if (at < pass->size)
      store_quad(shards, shards_at + strip_start(pass, slot) + at, pass->size - at, quarter(&x, q));
  }
}

// A coefficient of a block of targets. The derivative of a term has one term for each bit of its
// degree, with that bit cleared.
KG_FUNCTION Symbols mixed(KG_GLOBAL const Quad* line, KG_GLOBAL const unsigned short* factors,
                          const Pass* pass, u32 row) {
  const u32 degree = row & ((1u << pass->block_levels) - 1);
  Symbols sum = {{0}};
  KG_ROLLED for (u32 block = 0; block < pass->source_blocks; ++block) {
    const u32 factor = factors[(row >> pass->block_levels) * pass->source_blocks + block];
    const u32 source = block << pass->block_levels | degree;
    if (factor != 0) {
      const Symbols term = load_row(line, source, pass->units);
      add_multiple(&sum, &term, factor);
      continue;
    }
    KG_ROLLED for (u32 bit = 1; bit >> pass->block_levels == 0; bit *= 2) {
      if ((degree & bit) == 0) add(&sum, load_row(line, source | bit, pass->units));
    }
  }
  return sum;
}

KG_FUNCTION u32 with_gap(u32 x, u32 at, u32 bits) {
  return x >> at << (at + bits) | (x & ((1u << at) - 1));
}

#define PLACE(q, place) ((KG_LOCAL Quad*)pool)[q * 2 * KG_BLOCK + (place)]

// With INVERSE, `work` holds the blocks of sources. Without it, `work` holds those of targets, and
// `spectra` the transformed sources.
KG_KERNEL rs_transform(KG_GLOBAL u8* shards, u64 shards_at, KG_GLOBAL u8* work, u64 work_at,
                       KG_GLOBAL const u8* spectra, u64 spectra_at, KG_GLOBAL const u8* slots,
                       u64 slots_at, KG_GLOBAL const u8* factors, u64 factors_at,
                       KG_GLOBAL const unsigned short* points, const Pass pass) {
  KG_LOCAL_POOL(pool);
  KG_GLOBAL const Slot* const slot_of = (KG_GLOBAL const Slot*)(slots + slots_at);
  const u32 line_bits = BLOCK_BITS + 1 - pass.levels;
  const u32 lines = (pass.rows >> pass.levels) * pass.units;
  for (u32 first = KG_GROUP << line_bits; first < lines; first += KG_GROUPS << line_bits) {
    const u32 own = first + (KG_THREAD & ((1u << line_bits) - 1));
    // A thread past the end repeats the first line, and stores nothing.
    const u32 line = own < lines ? own : first;
    const u32 unit = line % pass.units;
    const u32 top = with_gap(line / pass.units, pass.first_level, pass.levels);
    const u32 top_index = slot_of[top].index;
    KG_GLOBAL Quad* const column = (KG_GLOBAL Quad*)(work + work_at) + unit;
    u32 level = INVERSE ? 0 : pass.levels - 1;
#define LOWER_PLACE with_gap(KG_THREAD, line_bits + level, 1)
#define LOWER_OFFSET (LOWER_PLACE >> line_bits << pass.first_level)
#define LOWER_ROW (top + LOWER_OFFSET)
#define UPPER_ROW (LOWER_ROW + (1u << (pass.first_level + level)))
    Symbols x, y;
    if (INVERSE && pass.first_level == 0) {
      const Slot of_x = slot_of[LOWER_ROW], of_y = slot_of[UPPER_ROW];
      x = load_shard(shards, shards_at, &pass, of_x, unit);
      y = load_shard(shards, shards_at, &pass, of_y, unit);
      slice(&x);
      slice(&y);
      if (pass.is_scaled) {
        x = scaled(x, of_x.scale);
        y = scaled(y, of_y.scale);
      }
    } else if (!INVERSE && pass.first_level + pass.levels == pass.block_levels) {
      KG_GLOBAL const Quad* const sources = (KG_GLOBAL const Quad*)(spectra + spectra_at) + unit;
      KG_GLOBAL const unsigned short* const by =
          (KG_GLOBAL const unsigned short*)(factors + factors_at);
      x = mixed(sources, by, &pass, LOWER_ROW);
      y = mixed(sources, by, &pass, UPPER_ROW);
    } else {
      x = load_row(column, LOWER_ROW, pass.units);
      y = load_row(column, UPPER_ROW, pass.units);
    }
#define TWIDDLE points[(top_index + LOWER_OFFSET) >> (pass.first_level + level)]
    u32 twiddle = TWIDDLE;
    KG_ROLLED for (u32 left = pass.levels;;) {
      if (INVERSE) add(&y, x);
      add_multiple(&x, &y, twiddle);
      if (!INVERSE) add(&y, x);
      if (--left == 0) break;
      // A thread writes the places that it alone has read, so one barrier is enough.
      KG_UNROLL for (int q = 0; q < 4; ++q) {
        PLACE(q, LOWER_PLACE) = quarter(&x, q);
        PLACE(q, LOWER_PLACE + (1u << (line_bits + level))) = quarter(&y, q);
      }
      level += INVERSE ? 1 : -1;
      twiddle = TWIDDLE;
      KG_BARRIER();
      KG_UNROLL for (int q = 0; q < 4; ++q) {
        set_quarter(&x, q, PLACE(q, LOWER_PLACE));
        set_quarter(&y, q, PLACE(q, LOWER_PLACE + (1u << (line_bits + level))));
      }
    }
    if (!INVERSE && own < lines && pass.first_level == 0) {
      store_shard(shards, shards_at, &pass, slot_of[LOWER_ROW], unit, x);
      store_shard(shards, shards_at, &pass, slot_of[UPPER_ROW], unit, y);
    } else if (own < lines) {
      store_row(column, LOWER_ROW, pass.units, x);
      store_row(column, UPPER_ROW, pass.units, y);
    }
    KG_BARRIER();
  }
}
