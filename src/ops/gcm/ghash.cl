// The products of GCM's hash. ghash.hpp says how a block is an element.

// An unreduced sum of products, as Karatsuba's three parts.
typedef struct {
  KgPair low, middle, high;
} Products;

KG_FUNCTION void add_product(Products* p, const KgPair a, const KgPair b) {
  add_carryless(a.low, b.low, &p->low.low, &p->low.high);
  add_carryless(a.high, b.high, &p->high.low, &p->high.high);
  add_carryless(a.low ^ a.high, b.low ^ b.high, &p->middle.low, &p->middle.high);
}

// One step of Montgomery's reduction, which moves `word` into the two words above it.
KG_FUNCTION void fold_word(u64 word, u64* next, u64* after) {
  *after ^= word;
#if CLMUL
  add_carryless(word, (u64)0xc2 << 56, next, after);
#else
  *next ^= word << 63 ^ word << 62 ^ word << 57;
  *after ^= word >> 1 ^ word >> 2 ^ word >> 7;
#endif
}

KG_FUNCTION KgPair reduced(const Products p) {
  u64 second = p.low.high ^ p.middle.low ^ p.low.low ^ p.high.low;
  KgPair sum = {p.high.low ^ p.middle.high ^ p.low.high ^ p.high.high, p.high.high};
  fold_word(p.low.low, &second, &sum.low);
  fold_word(second, &sum.low, &sum.high);
  return sum;
}

KG_LARGE_FUNCTION KgPair times(const KgPair a, const KgPair b) {
  Products p = {{0}};
  add_product(&p, a, b);
  return reduced(p);
}

KG_FUNCTION KgPair plus(KgPair a, const KgPair b) {
  a.low ^= b.low;
  a.high ^= b.high;
  return a;
}

// `powers` has H^(i * 256^j) at 256 j + i, for j under 4.
KG_FUNCTION KgPair times_power(KgPair a, KG_GLOBAL const KgPair* powers, u64 exponent) {
  KG_ROLLED for (; exponent != 0; exponent /= 256, powers += 256) a =
      times(a, powers[exponent % 256]);
  return a;
}

KG_FUNCTION KgPair element_of(const Quad block) {
  const KgPair element = {(u64)kg_swap_bytes(block.words[2]) << 32 | kg_swap_bytes(block.words[3]),
                          (u64)kg_swap_bytes(block.words[0]) << 32 | kg_swap_bytes(block.words[1])};
  return element;
}

#if defined(KG_ENTRY_gcm) && HASH_TABLES

// Each half of an element has a table, with a row for each value of a byte. The row has that byte's
// product with H^TEAM for each of the eight places that it can have. Eight neighbouring threads
// take the places in different orders, so their look-ups never meet in a bank.

// `bits` has the products of the 128 single bits.
KG_FUNCTION void fill_hash_tables(KG_LOCAL KgPair* products, KG_GLOBAL const KgPair* bits) {
  for (u32 i = KG_THREAD; i < 2 * 256 * 8; i += KG_BLOCK) {
    KgPair product = {0, 0};
    KG_UNROLL for (u32 bit = 0; bit < 8; ++bit) {
      if ((i / 8 >> bit & 1) != 0) product = plus(product, bits[i / 2048 * 64 + i % 8 * 8 + bit]);
    }
    products[i] = product;
  }
}

KG_FUNCTION KgPair plus_looked_up(KgPair sum, KG_LOCAL const KgPair* products, const KgPair a) {
  const u32 order = KG_THREAD % 8;
  KG_UNROLL for (u32 step = 0; step < 8; ++step) {
    KG_LOCAL const u32* const place = (KG_LOCAL const u32*)(products + (step ^ order));
    KG_UNROLL for (int upper = 0; upper < 2; ++upper) {
      const u64 word = upper == 0 ? a.low : a.high;
      const u32 bytes = kg_permute(word, word >> 32, (step < 4 ? 0x3210 : 0x7654) ^ 0x1111 * order);
      sum = plus(sum, ((KG_LOCAL const KgPair*)kg_index_by_byte(place, 128, bytes,
                                                                step % 4))[2048 * upper]);
    }
  }
  return sum;
}

#endif
