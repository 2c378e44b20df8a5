// MD5's compression function (RFC 1321). A step is one three-input gate and one rotate-and-add on
// the logic pipe; its other additions go to the multiply pipe.

#define MOST_SIGNIFICANT_FIRST 0

KG_FUNCTION void initialise(u32* state) {
  state[0] = 0x67452301;
  state[1] = 0xefcdab89;
  state[2] = ~state[0];
  state[3] = ~state[1];
}

KG_FUNCTION void compress(u32* state, const u32* w, int varying, u32 one) {
  const u32 k[64] = {ROUND_CONSTANTS};
  const u32 rotation[16] = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  u32 a = state[0], b = state[1], c = state[2], d = state[3];
  KG_UNROLL for (int t = 0; t < 64; ++t) {
    const u32 f = t < 16   ? (b & c) | (~b & d)
                  : t < 32 ? (d & b) | (~d & c)
                  : t < 48 ? b ^ c ^ d
                           : c ^ (b | ~d);
    const int word = (t < 16 ? t : t < 32 ? 5 * t + 1 : t < 48 ? 3 * t + 5 : 7 * t) % 16;
    // Until round 4, a may be a constant of the first state.
    const u32 early = (t < 4 || word >= varying ? a + w[word] : kg_add(a, w[word], one)) + k[t];
    const u32 sum = t < 4 ? f + early : kg_add(f, early, one);
    a = d;
    d = c;
    c = b;
    b += kg_rotl(sum, rotation[t / 16 * 4 + t % 4]);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}
