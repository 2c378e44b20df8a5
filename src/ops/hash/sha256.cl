// SHA-256's compression function (FIPS 180-4). Logic and rotations fill the logic pipe, so the
// additions go to the multiply pipe.

#define MOST_SIGNIFICANT_FIRST 1

KG_FUNCTION void initialise(u32* state) {
  const u32 initial[8] = {INITIAL_STATE};
  KG_UNROLL for (int i = 0; i < 8; ++i) state[i] = initial[i];
}

// With one rotation left for last, the addition that follows absorbs it.
KG_FUNCTION u32 big_sigma(u32 x, u32 p, u32 q, u32 r) {
  return kg_rotr(x ^ kg_rotr(x, q - p) ^ kg_rotr(x, r - p), p);
}

KG_FUNCTION u32 small_sigma(u32 x, u32 p, u32 q, u32 shift) {
  return kg_rotr(x, p) ^ kg_rotr(x, q) ^ x >> shift;
}

// Constant terms are kept from kg_add, so that they still fold.
KG_FUNCTION u32 scheduled(const u32* w, int t, int varying, u32 one) {
  const int source[4] = {t - 16, t - 15, t - 7, t - 2};
  const u32 term[4] = {w[t - 16], small_sigma(w[t - 15], 7, 18, 3), w[t - 7],
                       small_sigma(w[t - 2], 17, 19, 10)};
  u32 fixed = 0, sum = 0;
  bool first = true;
  KG_UNROLL for (int i = 0; i < 4; ++i) {
    if (varying == 0 || (source[i] >= varying && source[i] < 16)) {
      fixed += term[i];
    } else {
      sum = first ? term[i] : kg_add(term[i], sum, one);
      first = false;
    }
  }
  return sum + fixed;
}

KG_FUNCTION void compress(u32* state, const u32* block, int varying, u32 one) {
  const u32 k[64] = {ROUND_CONSTANTS};
  u32 a = state[0], b = state[1], c = state[2], d = state[3];
  u32 e = state[4], f = state[5], g = state[6], h = state[7];
  u32 w[64];
  KG_UNROLL for (int t = 0; t < 64; ++t) {
    w[t] = t < 16 ? block[t] : scheduled(w, t, varying, one);
    const u32 choice = (e & f) | (~e & g);
    const u32 majority = (a & b) | (a & c) | (b & c);
    // Until round 4, h and d may be the constants of the first state.
    const bool fixed = varying == 0 || (t >= varying && t < 16);
    const u32 early = (t < 4 || fixed ? h + w[t] : kg_add(h, w[t], one)) + k[t];
    const u32 t1 = big_sigma(e, 6, 11, 25) + (t < 4 ? choice + early : kg_add(choice, early, one));
    const u32 t2 = big_sigma(a, 2, 13, 22) + majority;
    h = g;
    g = f;
    f = e;
    e = t < 4 ? t1 + d : kg_add(t1, d, one);
    d = c;
    c = b;
    b = a;
    a = t < 4 ? t1 + t2 : kg_add(t1, t2, one);
  }
  const u32 last[8] = {a, b, c, d, e, f, g, h};
  KG_UNROLL for (int i = 0; i < 8; ++i) state[i] += last[i];
}
