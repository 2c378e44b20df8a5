// Loads for the parts of a compute unit that no arithmetic peak reaches. All blocks do the same
// work, and each thread stores four words that every step of it has gone into.

typedef struct __attribute__((aligned(16))) {
  u32 words[4];
} Quad;

#ifdef KG_ENTRY_shuffle_shared
// A block fills all its shared memory again and again, and each thread reads back what others
// wrote. An odd turn inverts the last one, so every cell holds both values. Bound by shared memory.
KG_KERNEL shuffle_shared(KG_GLOBAL u8* out, u64 out_at, u32 key, u32 iterations,
                         KG_GLOBAL u32* sms) {
  note_sm(sms);
  KG_LOCAL_POOL(pool);
  KG_LOCAL Quad* const quads = (KG_LOCAL Quad*)pool;
  const u32 count = KG_POOL_BYTES / 16;
  Quad sums = {{0, 0, 0, 0}};
  KG_ROLLED for (u32 turn = 0; turn < iterations; ++turn) {
    for (u32 i = KG_THREAD; i < count; i += KG_BLOCK) {
      Quad quad;
      KG_UNROLL for (int w = 0; w < 4; ++w) quad.words[w] =
          (4 * i + w + key + (turn >> 1 << 16)) * 0x9e3779b9u ^ -(turn & 1);
      quads[i] = quad;
    }
    KG_BARRIER();
    for (u32 i = KG_THREAD; i < count; i += KG_BLOCK) {
      const Quad quad = quads[count - 1 - i];
      // Without the rotation, a stuck high bit would cancel itself over the turns.
      KG_UNROLL for (int w = 0; w < 4; ++w) sums.words[w] =
          kg_rotl(sums.words[w], 7) + quad.words[w];
    }
    KG_BARRIER();
  }
  ((KG_GLOBAL Quad*)(out + out_at))[KG_GROUP * KG_BLOCK + KG_THREAD] = sums;
}
#endif

#ifdef KG_ENTRY_special_functions
#if KG_SM != 0
#define APPROXIMATE(instruction, name)                              \
  KG_FUNCTION float rough_##name(float x) {                         \
    asm(#instruction ".approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(x)); \
    return x;                                                       \
  }
#else
#define APPROXIMATE(instruction, name) \
  KG_FUNCTION float rough_##name(float x) { return native_##name(x); }
#endif
APPROXIMATE(sin, sin)
APPROXIMATE(cos, cos)
APPROXIMATE(ex2, exp2)
APPROXIMATE(lg2, log2)
APPROXIMATE(rsqrt, rsqrt)
APPROXIMATE(rcp, recip)

typedef union {
  float value;
  u32 bits;
} Word;

// Six approximate functions of random numbers from 1 to 2. Bound by the unit for them. A thread
// stores the sum of the results, which the CPU can check roughly, and three sums of their bits.
KG_KERNEL special_functions(KG_GLOBAL u8* out, u64 out_at, u32 key, u32 iterations,
                            KG_GLOBAL u32* sms) {
  note_sm(sms);
  u32 state = (key + KG_THREAD) * 0x9e3779b9u;
  Word total = {0};
  Quad sums = {{0, 0, 0, 0}};
  KG_ROLLED for (u32 left = iterations; left != 0; --left) {
    KG_UNROLL for (int step = 0; step < 8; ++step) {
      state = state * 1664525u + 1013904223u;
      Word x;
      x.bits = state >> 9 | 0x3f800000u;
      const Word y[6] = {{rough_sin(x.value)},  {rough_cos(x.value)},   {rough_exp2(x.value)},
                         {rough_log2(x.value)}, {rough_rsqrt(x.value)}, {rough_recip(x.value)}};
      KG_UNROLL for (int i = 0; i < 3; ++i) {
        total.value += y[2 * i].value + y[2 * i + 1].value;
        sums.words[i + 1] = kg_rotl(sums.words[i + 1], 7) + y[2 * i].bits + y[2 * i + 1].bits;
      }
    }
  }
  sums.words[0] = total.bits;
  ((KG_GLOBAL Quad*)(out + out_at))[KG_GROUP * KG_BLOCK + KG_THREAD] = sums;
}
#endif
