// Each thread sums `loads` elements of WORDS words from a table of mask + 1 elements. Bound by
// whatever the pattern wastes: sectors in device memory, or with SHARED turns at the banks.
//
// With GATHERS the places are random. Otherwise neighbouring threads read `stride` elements apart,
// from element `offset` on. The stride's rows have 256 threads.

typedef struct __attribute__((aligned(4 * WORDS))) {
  u32 words[WORDS];
} Element;

KG_FUNCTION u32 words_of(const Element element) {
  u32 sum = 0;
  KG_UNROLL for (int w = 0; w < WORDS; ++w) sum += element.words[w];
  return sum;
}

KG_KERNEL read_pattern(KG_GLOBAL const u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at,
                       u32 threads, u32 loads, u32 mask, u32 stride, u32 offset) {
#if SHARED
  // The table's start is repeated after its end, so that eight loads need only one mask.
  KG_LOCAL_POOL(pool);
  KG_LOCAL Element* const table = (KG_LOCAL Element*)pool;
  for (u32 i = KG_THREAD; i <= mask + 7 * 32; i += KG_BLOCK)
    table[i] = ((KG_GLOBAL const Element*)(in + in_at))[i & mask];
  KG_BARRIER();
#else
  KG_GLOBAL const Element* const table = (KG_GLOBAL const Element*)(in + in_at);
#endif
  KG_ACROSS_GRID(u32, thread, threads) {
    u32 state = SHARED ? thread % 1024 : thread, sum = 0;
#if GATHERS
    KG_UNROLL for (int i = 0; i < 2; ++i) state = (state ^ state >> 15 ^ 1) * 0x9e3779b1;
#else
    state = offset + (SHARED ? state : state / 256 * 256 * loads + state % 256) * stride;
#endif
    KG_ROLLED for (u32 left = loads; left != 0; left -= 8) {
      KG_UNROLL for (int i = 0; i < 8; ++i) {
#if GATHERS
        state = state * 1664525 + 1013904223;
        sum += words_of(table[(u64)state * (mask + 1) >> 32]);
#elif SHARED
        // A thread goes round the table, so a plain sum would not show where it began.
        sum = sum * (i == 4 ? 3 : 1) + words_of(table[(state & mask) + 32 * i]);
        if (i == 7) state += 8 * 32;
#else
        sum += words_of(table[state & mask]);
        state += 256 * stride;
#endif
      }
    }
    ((KG_GLOBAL u32*)(out + out_at))[thread] = sum;
  }
}
