// Products of 64-bit words without carries. CLMUL says that the device has an instruction for them,
// and selects the algorithms that count on it.

#if CLMUL && defined(__CUDACC__)

// Adds a * b to high:low. Give it no factor that folds to 1, which ptxas 13.4 is said to get wrong.
KG_FUNCTION void add_carryless(u64 a, u64 b, u64* low, u64* high) {
  asm("clmad.lo.u64 %0, %1, %2, %0;" : "+l"(*low) : "l"(a), "l"(b));
  asm("clmad.hi.u64 %0, %1, %2, %0;" : "+l"(*high) : "l"(a), "l"(b));
}

#else

// In these forms NVIDIA's compiler neither widens the factors nor splits off the sum.
KG_FUNCTION u64 wide_product(u32 a, u32 b) {
#if KG_PTX
  u64 product;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
#else
  return (u64)a * b;
#endif
}

KG_FUNCTION u64 two_products(u32 a, u32 b, u32 c, u32 d) {
  const u64 first = wide_product(a, b);
#if KG_PTX
  u32 low = first, high = first >> 32;
  asm("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.u32 %1, %2, %3, %1;"
      : "+r"(low), "+r"(high)
      : "r"(c), "r"(d));
  return (u64)high << 32 | low;
#else
  return first + wide_product(c, d);
#endif
}

KG_FUNCTION u64 interleave(u64 mask, u64 a, u64 b) {
#if KG_PTX
  return (u64)kg_select(mask, a >> 32, b >> 32) << 32 | kg_select(mask, a, b);
#else
  return (a & mask) | (b & ~mask);
#endif
}

// Integer products of every fourth bit. A column sums at most eight ones, so its carries stay in
// the gap before the next. Two products whose fullest columns differ sum at most 15, so the
// multiply pipe may add them, which spares the logic pipe.
KG_FUNCTION u64 carryless_32(u32 a, u32 b) {
  u32 x[4], y[4];
  KG_UNROLL for (int i = 0; i < 4; ++i) {
    x[i] = a & 0x11111111u << i;
    y[i] = b & 0x11111111u << i;
  }
#define ONE(i, j) wide_product(x[i], y[j])
#define TWO(i, j, k, l) two_products(x[i], y[j], x[k], y[l])
  const u64 z0 = TWO(0, 0, 1, 3) ^ ONE(2, 2) ^ ONE(3, 1);
  const u64 z1 = TWO(0, 1, 2, 3) ^ TWO(1, 0, 3, 2);
  const u64 z2 = TWO(0, 2, 3, 3) ^ ONE(1, 1) ^ ONE(2, 0);
  const u64 z3 = ONE(0, 3) ^ ONE(1, 2) ^ ONE(2, 1) ^ ONE(3, 0);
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
