// Products of 64-bit words without carries. CLMUL says that the device has an instruction for them,
// and selects the algorithms that count on it.

// NVIDIA's SMs cannot run a gate beside an integer multiply that has a 64-bit result.
#define LOW_WORDS_ONLY (KG_PTX && !CLMUL)

#if CLMUL && defined(__CUDACC__)

// Adds a * b to high:low. Give it no factor that folds to 1, which ptxas 13.4 is said to get wrong.
KG_FUNCTION void add_carryless(u64 a, u64 b, u64* low, u64* high) {
  asm("clmad.lo.u64 %0, %1, %2, %0;" : "+l"(*low) : "l"(a), "l"(b));
  asm("clmad.hi.u64 %0, %1, %2, %0;" : "+l"(*high) : "l"(a), "l"(b));
}

#else

// Both forms below multiply every fourth bit as integers. A column of such a product sums at most
// eight ones, so its carries stay in the gap before the next. Where two products still fit there,
// the multiply pipe adds them, which spares the logic pipe.
KG_FUNCTION void split_bits(u32 a, u32* parts) {
  KG_UNROLL for (int i = 0; i < 4; ++i) parts[i] = a & 0x11111111u << i;
}

#if LOW_WORDS_ONLY

// The low word of a product. Only its last column can sum to 16, and that carry falls off the end.
KG_FUNCTION u32 carryless_low(u32 a, u32 b) {
  u32 x[4], y[4], z[4];
  split_bits(a, x);
  split_bits(b, y);
  KG_UNROLL for (int k = 0; k < 4; ++k) {
    z[k] = (x[0] * y[k] + x[1] * y[(k + 3) % 4]) ^ (x[2] * y[(k + 2) % 4] + x[3] * y[(k + 1) % 4]);
  }
  return kg_select(0x33333333, kg_select(0x55555555, z[0], z[1]),
                   kg_select(0x55555555, z[2], z[3]));
}

// The high word of a product is the low word of the reversed factors' product, doubled and
// reversed.
KG_FUNCTION u64 carryless_32(u32 a, u32 b) {
  return (u64)kg_reverse(carryless_low(2 * kg_reverse(a), kg_reverse(b))) << 32 |
         carryless_low(a, b);
}

// The low words of Karatsuba's lower, middle and upper terms.
KG_FUNCTION void low_terms(u32 a0, u32 a1, u32 b0, u32 b1, u32* terms) {
  terms[0] = carryless_low(a0, b0);
  terms[2] = carryless_low(a1, b1);
  terms[1] = carryless_low(a0 ^ a1, b0 ^ b1) ^ terms[0] ^ terms[2];
}

// A reversal costs as much as four gates, so Karatsuba's sums are taken while the words are
// reversed.
KG_FUNCTION void add_carryless(u64 a, u64 b, u64* low, u64* high) {
  u32 lows[3], highs[3];
  low_terms(a, a >> 32, b, b >> 32, lows);
  low_terms(2 * kg_reverse(a), 2 * kg_reverse(a >> 32), kg_reverse(b), kg_reverse(b >> 32), highs);
  *low ^= (u64)(lows[1] ^ kg_reverse(highs[0])) << 32 | lows[0];
  *high ^= (u64)kg_reverse(highs[2]) << 32 | (lows[2] ^ kg_reverse(highs[1]));
}

#else

KG_FUNCTION u64 interleave(u64 mask, u64 a, u64 b) { return (a & mask) | (b & ~mask); }

// Two products whose fullest columns differ sum at most 15.
KG_FUNCTION u64 carryless_32(u32 a, u32 b) {
  u32 x[4], y[4];
  split_bits(a, x);
  split_bits(b, y);
#define PART(i, j) ((u64)x[i] * y[j])
  const u64 z0 = (PART(0, 0) + PART(1, 3)) ^ PART(2, 2) ^ PART(3, 1);
  const u64 z1 = (PART(0, 1) + PART(2, 3)) ^ (PART(1, 0) + PART(3, 2));
  const u64 z2 = (PART(0, 2) + PART(3, 3)) ^ PART(1, 1) ^ PART(2, 0);
  const u64 z3 = PART(0, 3) ^ PART(1, 2) ^ PART(2, 1) ^ PART(3, 0);
  return interleave(0x3333333333333333, interleave(0x5555555555555555, z0, z1),
                    interleave(0x5555555555555555, z2, z3));
}

KG_FUNCTION void add_carryless(u64 a, u64 b, u64* low, u64* high) {
  const u64 lower = carryless_32(a, b);
  const u64 upper = carryless_32(a >> 32, b >> 32);
  const u64 middle = carryless_32(a ^ a >> 32, b ^ b >> 32) ^ lower ^ upper;
  *low ^= lower ^ middle << 32;
  *high ^= upper ^ middle >> 32;
}

#endif
#endif

// A square only moves bit i to bit 2i.
KG_FUNCTION KgPair carryless_square(u64 a) {
  KgPair square = {0, 0};
#if CLMUL
  add_carryless(a, a, &square.low, &square.high);
#else
  KG_UNROLL for (int i = 0; i < 4; ++i) {
    u32 x = kg_permute(a >> i / 2 * 32, 0, i % 2 == 0 ? 0x4140 : 0x4342);
    x = (x | x << 4) & 0x0f0f0f0f;
    x = (x | x << 2) & 0x33333333;
    x = (x | x << 1) & 0x55555555;
    *(i < 2 ? &square.low : &square.high) |= (u64)x << i % 2 * 32;
  }
#endif
  return square;
}
