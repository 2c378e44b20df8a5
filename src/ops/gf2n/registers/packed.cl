// Elements of one or two bytes, multiplied by shifts and adds on all of a word's lanes at once.
// Bound by logic: five operations a word for each bit of the degree. TAIL is the modulus less x^N.

#define EACH_LANE(x) ((x) * (0xffffffffu / (u32)LOW_BITS(LANE_BITS)))

// All ones in the lanes whose bit i is set.
KG_FUNCTION u32 where_set(u32 x, int i) {
#if KG_PTX
  // A permute can copy a byte's sign across a byte.
  u32 mask;
  asm("prmt.b32 %0, %1, 0, %2;"
      : "=r"(mask)
      : "r"(x << (7 - i % 8)), "r"(LANE_BITS == 8 ? 0xba98
                                   : i < 8        ? 0xaa88
                                                  : 0xbb99));
  return mask;
#else
  return (x >> i & EACH_LANE(1)) * (u32)LOW_BITS(LANE_BITS);
#endif
}

KG_FUNCTION u32 times_x(u32 a) {
  return (a & EACH_LANE((u32)LOW_BITS(N - 1))) << 1 ^ (where_set(a, N - 1) & EACH_LANE(TAIL));
}

KG_FUNCTION u32 multiply_lanes(u32 a, u32 b) {
  u32 product = a & where_set(b, N - 1);
  KG_UNROLL for (int i = N - 2; i >= 0; --i) product = times_x(product) ^ (a & where_set(b, i));
  return product;
}

// A square is linear: bit i brings the constant x^2i.
KG_FUNCTION u32 square_lanes(u32 a) {
  u32 square = 0, power = 1;
  KG_UNROLL for (int i = 0; i < N; ++i) {
    square ^= EACH_LANE(power) & where_set(a, i);
    KG_UNROLL for (int twice = 0; twice < 2; ++twice) {
      power = power << 1 ^ (power >> (N - 1)) * (1u << N | TAIL);
    }
  }
  return square;
}

KG_LARGE_FUNCTION Value multiply(Value a, const Value b, const Modulus* modulus) {
  KG_UNROLL for (int i = 0; i < 2; ++i) {
    a.words[i] = (u64)multiply_lanes(a.words[i] >> 32, b.words[i] >> 32) << 32 |
                 multiply_lanes(a.words[i], b.words[i]);
  }
  return a;
}

KG_LARGE_FUNCTION Value square(Value a, const Modulus* modulus) {
  KG_UNROLL for (int i = 0; i < 2; ++i) {
    a.words[i] = (u64)square_lanes(a.words[i] >> 32) << 32 | square_lanes(a.words[i]);
  }
  return a;
}
