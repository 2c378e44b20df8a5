// Two ways to an inverse. Both give zero where there is none.

// Itoh and Tsujii's chain for a^(2^N - 2), in a field: N - 1 squares and under 2 log N products.
KG_FUNCTION Value inverse_by_power(const Value a, const Modulus* modulus) {
  int top = 0;
  while ((N - 1) >> top > 1) ++top;
  // `power` is a^(2^ones - 1). For each bit of N - 1, `ones` doubles, and grows by that bit.
  // The last step only squares; it is in the loop so that the square is compiled once.
  Value power = a;
  int ones = 1;
  KG_ROLLED for (int step = 2 * top - 1; step >= -1; --step) {
    const bool last = step == -1, doubles = step % 2 == 1;
    if (!last && !doubles && ((N - 1) >> step / 2 & 1) == 0) continue;
    const Value factor = doubles ? power : a;
    const int squares = doubles ? ones : 1;
    KG_ROLLED for (int i = 0; i < squares; ++i) power = square(power, modulus);
    if (!last) power = multiply(power, factor, modulus);
    ones += squares;
  }
  return power;
}

// Euclid's algorithm by the division steps of host/euclid.cpp, which every thread takes alike.
// f's top bit is always 1, and is left out. v and r are the multiples of a that give f and g.
KG_LARGE_FUNCTION Element inverse_by_euclid(const Element a, const Modulus* modulus) {
  u32 f[2 * WORDS], g[2 * WORDS], v[2 * WORDS], r[2 * WORDS];
  const int top = (N - 1) / 32;
  KG_UNROLL_ON_GPU for (int i = 0; i < 2 * WORDS; ++i) {
    f[i] = modulus->tail[i / 2] >> i % 2 * 32;
    g[i] = a.words[i / 2] >> i % 2 * 32;
    v[i] = 0;
    r[i] = i == top ? 1u << (N - 1) % 32 : 0;
  }
  int delta = 1;
  KG_ROLLED for (int step = 0; step < 2 * N - 1; ++step) {
    const u32 clears = -(g[top] >> (N - 1) % 32 & 1);
    const u32 swaps = delta > 0 ? clears : 0;
    delta = (swaps != 0 ? -delta : delta) + 1;
    KG_UNROLL_ON_GPU for (int i = top; i >= 0; --i) {
      const u32 shifted = kg_funnel(i > 0 ? g[i - 1] : 0, g[i], 31);
      g[i] = shifted ^ (f[i] & clears);
      f[i] = kg_select(swaps, shifted, f[i]);
    }
    KG_UNROLL_ON_GPU for (int i = 0; i <= top; ++i) {
      const u32 shifted = kg_funnel(v[i], i < top ? v[i + 1] : 0, 1);
      v[i] = kg_select(swaps, r[i], shifted);
      r[i] ^= shifted & clears;
    }
  }
  Element inverse;
  KG_UNROLL_ON_GPU for (int i = 0; i < WORDS; ++i) {
    inverse.words[i] = delta == 0 ? (u64)v[2 * i + 1] << 32 | v[2 * i] : 0;
  }
  return inverse;
}
