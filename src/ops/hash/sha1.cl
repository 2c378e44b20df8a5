// SHA-1's compression function (FIPS 180-4). Logic and rotations fill the logic pipe, so the
// additions that no rotation absorbs go to the multiply pipe.

#define MOST_SIGNIFICANT_FIRST 1

KG_FUNCTION void initialise(u32* state) {
  state[0] = 0x67452301;
  state[1] = 0xefcdab89;
  state[2] = ~state[0];
  state[3] = ~state[1];
  state[4] = 0xc3d2e1f0;
}

KG_FUNCTION void compress(u32* state, const u32* block, int varying, u32 one) {
  const u32 k[4] = {ROUND_CONSTANTS};
  u32 a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
  u32 w[80];
  KG_UNROLL for (int t = 0; t < 80; ++t) {
    // The recurrence also holds at twice and four times its distances. Those forms reach back to
    // the block itself, where a short message has mostly zeros.
    const int n = t < 32 ? 1 : t < 64 ? 2 : 4;
    w[t] =
        t < 16 ? block[t] : kg_rotl(w[t - 3 * n] ^ w[t - 8 * n] ^ w[t - 14 * n] ^ w[t - 16 * n], n);
    const u32 f = t < 20              ? (b & c) | (~b & d)
                  : t >= 40 && t < 60 ? (b & c) | (b & d) | (c & d)
                                      : b ^ c ^ d;
    // Until round 5, e may be a constant of the first state.
    const bool fixed = t < 5 || varying == 0 || (t >= varying && t < 16);
    const u32 early = fixed ? e + w[t] + k[t / 20] : kg_add(e, w[t] + k[t / 20], one);
    const u32 sum = kg_rotl(a, 5) + (t < 5 ? f + early : kg_add(f, early, one));
    e = d;
    d = c;
    c = kg_rotl(b, 30);
    b = a;
    a = sum;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
}
