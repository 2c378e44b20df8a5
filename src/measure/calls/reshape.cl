// Copies of an array in another type or order. The host compiles this text too (reshape.cpp).

typedef struct {
  KgFormat from, to;
  double depth;  // Each number is multiplied by a factor of its own, between 1 - depth and 1.
  u64 salt;      // It chooses those factors.
} KgConversion;

#define KG_MOST_SIDES 16

// The innermost side comes first. Strides wrap round, so that they may be negative.
typedef struct {
  KgFormat format;
  u32 sides;
  u64 origin;
  u64 lengths[KG_MOST_SIDES], strides[KG_MOST_SIDES];
} KgWalk;

KG_FUNCTION void kg_convert(const KgConversion* how, KG_GLOBAL const u8* from, KG_GLOBAL u8* to,
                            u64 i) {
  const double value = kg_value(how->from, kg_load(how->from, from, i));
  const double chance = (double)(u32)kg_mixed(how->salt + i) * kg_power_of_two(-32);
  kg_store(how->to.bytes, to, i, kg_encoded(how->to, value * (1 - how->depth * chance)));
}

KG_FUNCTION void kg_gather(const KgWalk* walk, KG_GLOBAL const u8* from, KG_GLOBAL u8* to, u64 i) {
  u64 place = walk->origin;
  u64 rest = i;
  for (u32 side = 0; side < walk->sides; ++side) {
    place += rest % walk->lengths[side] * walk->strides[side];
    rest /= walk->lengths[side];
  }
  kg_store(walk->format.bytes, to, i, kg_load(walk->format, from, place));
}

#ifdef KG_KERNEL
// Bound by memory where f64 is fast.
KG_KERNEL convert(KG_GLOBAL const u8* from, u64 from_at, KG_GLOBAL u8* to, u64 to_at, u64 count,
                  KgConversion given) {
  const KgConversion how = given;
  KG_ACROSS_GRID(u64, i, count) kg_convert(&how, from + from_at, to + to_at, i);
}

// Writes in order and reads by the strides, so it is bound by scattered reads.
KG_KERNEL gather(KG_GLOBAL const u8* from, u64 from_at, KG_GLOBAL u8* to, u64 to_at, u64 count,
                 KgWalk given) {
  const KgWalk walk = given;
  KG_ACROSS_GRID(u64, i, count) kg_gather(&walk, from + from_at, to + to_at, i);
}
#endif
