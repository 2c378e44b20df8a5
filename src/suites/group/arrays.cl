// The collectives over a whole array of `count` values. Bound by memory. A block takes a tile at a
// time, in which each warp has ROWS rows of 32 packs, and a pack is the 16 bytes of one load.

#define PACK_VALUES (128 / BITS)
#define TILE_VALUES (KG_BLOCK * ROWS * PACK_VALUES)

typedef struct __attribute__((aligned(16))) {
  Value values[PACK_VALUES];
} Pack;

#define PARAMETERS KG_GLOBAL const u8 *in, u64 in_at, KG_GLOBAL u8 *out, u64 out_at, u64 count

// The number of the thread's pack in the first of its rows.
KG_FUNCTION u64 first_pack(u64 tile) {
  return tile * KG_BLOCK * ROWS + KG_THREAD / 32 * 32 * ROWS + KG_LANE;
}

// In a whole tile no branch lies between the loads, so they are all in flight together.
KG_FUNCTION void load_tile(Pack* rows, KG_GLOBAL const u8* array, u64 tile, u64 count) {
  KG_GLOBAL const Pack* const first = (KG_GLOBAL const Pack*)array + first_pack(tile);
  if ((tile + 1) * TILE_VALUES <= count) {
    KG_UNROLL for (int r = 0; r < ROWS; ++r) rows[r] = first[32 * r];
    return;
  }
  KG_UNROLL for (int r = 0; r < ROWS; ++r) {
    KG_UNROLL for (int v = 0; v < PACK_VALUES; ++v) {
      const bool inside = (first_pack(tile) + 32 * r) * PACK_VALUES + v < count;
      rows[r].values[v] = inside ? first[32 * r].values[v] : NEUTRAL;
    }
  }
}

#ifdef KG_ENTRY_group_reduce
// Each block stores one value. A second launch of one block reduces those.
KG_KERNEL group_reduce(PARAMETERS) {
  KG_LOCAL_POOL(pool);
  kg_take_turn();
  Value total = NEUTRAL;
  for (u64 tile = KG_GROUP; tile * TILE_VALUES < count; tile += KG_GROUPS) {
    Pack rows[ROWS];
    load_tile(rows, in + in_at, tile, count);
    KG_UNROLL for (int i = 0; i < ROWS * PACK_VALUES; ++i) total =
        combine(total, rows[i / PACK_VALUES].values[i % PACK_VALUES]);
  }
  total = block_reduce(total, (KG_LOCAL Value*)pool, (KG_LOCAL Value*)pool + 64);
  if (KG_THREAD == 0) ((KG_GLOBAL Value*)(out + out_at))[KG_GROUP] = total;
}
#endif

#ifdef KG_ENTRY_group_broadcast
// Fills the array with the first value of `in`.
KG_KERNEL group_broadcast(PARAMETERS) {
  Pack pack;
  KG_UNROLL for (int v = 0; v < PACK_VALUES; ++v) pack.values[v] =
      *(KG_GLOBAL const Value*)(in + in_at);
  for (u64 tile = KG_GROUP; tile * TILE_VALUES < count; tile += KG_GROUPS) {
    KG_UNROLL for (int r = 0; r < ROWS; ++r) {
      const u64 i = first_pack(tile) + 32 * r;
      if (i < count / PACK_VALUES) ((KG_GLOBAL Pack*)(out + out_at))[i] = pack;
    }
  }
}
#endif

#ifdef KG_ENTRY_group_scan
// Merrill and Garland's scan in one pass. A block posts its tile's total, and then adds up the
// posts of earlier tiles, until it meets one that has the total of all before it too. Tiles are
// handed out by tickets, so a block waits only for blocks that are already running.
//
// `board` starts as zeros. It has the count of tickets, and from its 16th byte on, each tile's
// post. Each word of a post has the post's kind beside a part of its value, so no fence is needed.

#define OWN_TOTAL 1
#define RUNNING_TOTAL 2

#if KG_PTX
typedef u64 Word;
#define PART_BITS 32
KG_FUNCTION void set_word(KG_GLOBAL Word* at, Word word) { *(KG_GLOBAL volatile Word*)at = word; }
KG_FUNCTION Word word_at(KG_GLOBAL Word* at) { return *(KG_GLOBAL volatile Word*)at; }
#else
typedef u32 Word;
#define PART_BITS 16
#ifdef __CUDACC__
#define atomic_xchg atomicExch
#define atomic_or atomicOr
#endif
KG_FUNCTION void set_word(KG_GLOBAL Word* at, Word word) { atomic_xchg(at, word); }
KG_FUNCTION Word word_at(KG_GLOBAL Word* at) { return atomic_or(at, 0); }
#endif
#define PARTS (BITS / PART_BITS)
#define PART_MASK (((Word)1 << PART_BITS) - 1)

KG_FUNCTION void post(KG_GLOBAL Word* posts, u32 tile, Word kind, Value value) {
  KG_UNROLL for (int p = 0; p < PARTS; ++p)
      set_word(posts + PARTS * tile + p, kind << PART_BITS | (value >> PART_BITS * p & PART_MASK));
}

// Waits for a tile's post, and returns whether it is a running total.
KG_FUNCTION bool await_post(KG_GLOBAL Word* posts, u32 tile, Value* value) {
  u32 kinds;
  do {
    kinds = OWN_TOTAL | RUNNING_TOTAL;
    *value = 0;
    KG_UNROLL for (int p = 0; p < PARTS; ++p) {
      const Word word = word_at(posts + PARTS * tile + p);
      kinds &= word >> PART_BITS;
      *value |= (Value)(word & PART_MASK) << PART_BITS * p;
    }
  } while (kinds == 0);
  return kinds == RUNNING_TOTAL;
}

// The total of all the tiles before this one. The first LOOKERS threads call it.
#if KG_PTX
#define LOOKERS 32
KG_FUNCTION Value look_back(KG_GLOBAL Word* posts, u32 tile) {
  Value before = NEUTRAL;
  for (u32 running = 0; running == 0; tile -= 32) {
    Value value = NEUTRAL;
    const u32 is_running = KG_LANE >= tile || await_post(posts, tile - 1 - KG_LANE, &value);
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(running)
                 : "r"(is_running));
    const bool counts = (running & ((1u << KG_LANE) - 1)) == 0;
    before = combine(before, warp_reduce(counts ? value : NEUTRAL, 0));
  }
  return before;
}
#else
#define LOOKERS 1
KG_FUNCTION Value look_back(KG_GLOBAL Word* posts, u32 tile) {
  Value before = NEUTRAL;
  for (bool is_running = false; !is_running && tile != 0;) {
    Value value;
    is_running = await_post(posts, --tile, &value);
    before = combine(before, value);
  }
  return before;
}
#endif

KG_KERNEL group_scan(PARAMETERS, KG_GLOBAL u8* board, u64 board_at) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL Value *const totals = (KG_LOCAL Value*)pool, *const room = totals + 64;
  KG_LOCAL Value *const ticket = totals + 32, *const earlier_tiles = totals + 33;
  KG_GLOBAL Word* const posts = (KG_GLOBAL Word*)(board + board_at + 16);
  if (KG_THREAD == 0) *ticket = kg_count((KG_GLOBAL u32*)(board + board_at));
  KG_BARRIER();
  const u32 tile = *ticket;
  Pack rows[ROWS];
  load_tile(rows, in + in_at, tile, count);
#if KG_PTX && TILES_AHEAD != 0
  // A later tile comes into L2, so that the memory has work while this block waits for the others.
  KG_UNROLL for (u32 line = 0; line < KG_BLOCK * ROWS / 8; line += KG_BLOCK) {
    const u64 at = (u64)(tile + TILES_AHEAD) * KG_BLOCK * ROWS * 16 + 128 * (line + KG_THREAD);
    if (line + KG_THREAD < KG_BLOCK * ROWS / 8 && at < count * sizeof(Value))
      asm volatile("prefetch.global.L2 [%0];" ::"l"(in + in_at + at));
  }
#endif

  Value of_warp = NEUTRAL;
  KG_UNROLL_ON_GPU for (int r = 0; r < ROWS; ++r) {
    Value* const values = rows[r].values;
    KG_UNROLL for (int v = 1; v < PACK_VALUES; ++v) values[v] = combine(values[v - 1], values[v]);
    const Value scanned = warp_scan(values[PACK_VALUES - 1], room);
    const Value below = from_below(scanned, 1, room);
    const Value before = KG_LANE == 0 ? of_warp : combine(of_warp, below);
    KG_UNROLL for (int v = 0; v < PACK_VALUES; ++v) values[v] = combine(before, values[v]);
    of_warp = combine(of_warp, from_lane(scanned, 31, room));
  }
  if (KG_LANE == 0) totals[KG_THREAD / 32] = of_warp;
  KG_BARRIER();
  const Value of_tile = of_warps(totals, BLOCK_WARPS, room);
  const Value earlier_warps = of_warps(totals, KG_THREAD / 32, room);
  if (KG_THREAD < LOOKERS) {
    if (KG_THREAD == 0) post(posts, tile, OWN_TOTAL, of_tile);
    const Value before = look_back(posts, tile);
    if (KG_THREAD == 0) post(posts, tile, RUNNING_TOTAL, combine(before, of_tile));
    if (KG_THREAD == 0) *earlier_tiles = before;
  }
  KG_BARRIER();

  const Value before = combine(*earlier_tiles, earlier_warps);
  KG_UNROLL for (int r = 0; r < ROWS; ++r) {
    KG_UNROLL for (int v = 0; v < PACK_VALUES; ++v) rows[r].values[v] =
        combine(before, rows[r].values[v]);
    const u64 i = first_pack(tile) + 32 * r;
    if (i < count / PACK_VALUES) ((KG_GLOBAL Pack*)(out + out_at))[i] = rows[r];
  }
}
#endif
