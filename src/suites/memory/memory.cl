// The kernels of the memory suite. Each access is 16 bytes, and a warp's accesses are adjacent.

typedef struct __attribute__((aligned(16))) {
  u32 words[4];
} Quad;

#define QUADS(name) ((KG_GLOBAL Quad*)(name + name##_at))

KG_FUNCTION u32 sum_of(const Quad quad) {
  return quad.words[0] + quad.words[1] + quad.words[2] + quad.words[3];
}

#ifdef KG_ENTRY_read_all
// Each span of SPAN_QUADS gives one sum, so that next to nothing is written.
KG_KERNEL read_all(KG_GLOBAL u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u64 quads) {
  KG_LOCAL_POOL(sums);
  for (u64 span = KG_GROUP; span * SPAN_QUADS < quads; span += KG_GROUPS) {
    const u32 size =
        quads - span * SPAN_QUADS < SPAN_QUADS ? quads - span * SPAN_QUADS : SPAN_QUADS;
    u32 sum = 0;
    KG_UNROLL_ON_GPU for (u32 first = 0; first < SPAN_QUADS; first += KG_BLOCK) {
      // Past the end, the first is read again and dropped. With no branch, the loads overlap.
      const bool inside = first + KG_THREAD < size;
      const u32 part = sum_of(QUADS(in)[span * SPAN_QUADS + (inside ? first + KG_THREAD : 0)]);
      sum += inside ? part : 0;
    }
    sums[KG_THREAD] = sum;
    KG_BARRIER();
    if (KG_THREAD < 32) {
      for (u32 i = 32; i < KG_BLOCK; i += 32) sums[KG_THREAD] += sums[KG_THREAD + i];
    }
    KG_BARRIER();
    if (KG_THREAD == 0) {
      for (u32 i = 1; i < 32; ++i) sums[0] += sums[i];
      ((KG_GLOBAL u32*)(out + out_at))[span] = sums[0];
    }
    KG_BARRIER();
  }
}
#endif

#ifdef KG_ENTRY_write_all
// The words are a hash of their place, because hardware may compress regular data. A FACTOR of 0
// makes them zeros.
KG_KERNEL write_all(KG_GLOBAL u8* out, u64 out_at, u64 quads, u32 key) {
  KG_ACROSS_GRID(u64, i, quads) {
    Quad quad;
    u32 word = (u32)i + (u32)(i >> 32) + key;
    KG_UNROLL for (int w = 0; w < 4; ++w) quad.words[w] = word = (word ^ word >> 15) * FACTOR;
    QUADS(out)[i] = quad;
  }
}
#endif

#ifdef KG_ENTRY_copy_all
KG_KERNEL copy_all(KG_GLOBAL u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u64 quads) {
  KG_ACROSS_GRID(u64, i, quads) QUADS(out)[i] = QUADS(in)[i];
}
#endif

#ifdef KG_ENTRY_triad
typedef struct __attribute__((aligned(16))) {
  float values[4];
} Floats;

KG_KERNEL triad(KG_GLOBAL u8* a, u64 a_at, KG_GLOBAL u8* b, u64 b_at, KG_GLOBAL u8* out, u64 out_at,
                u64 quads, float scale) {
  KG_ACROSS_GRID(u64, i, quads) {
    Floats x = ((KG_GLOBAL Floats*)QUADS(a))[i];
    const Floats y = ((KG_GLOBAL Floats*)QUADS(b))[i];
    KG_UNROLL for (int w = 0; w < 4; ++w) x.values[w] = fma(scale, y.values[w], x.values[w]);
    ((KG_GLOBAL Floats*)QUADS(out))[i] = x;
  }
}
#endif

#ifdef KG_ENTRY_reread
// Every thread sums `loads` quads of one small working set, `stride` apart. LEVEL is where that set
// is meant to stay: 0 for shared memory, 1 for L1 and 2 for L2.
KG_FUNCTION Quad past_l1(KG_GLOBAL const Quad* at) {
#if KG_PTX
  Quad quad;
  asm("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(quad.words[0]), "=r"(quad.words[1]), "=r"(quad.words[2]), "=r"(quad.words[3])
      : "l"(at));
  return quad;
#else
  return *at;
#endif
}

KG_KERNEL reread(KG_GLOBAL u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u32 mask, u32 stride,
                 u32 loads) {
#if LEVEL == 0
  KG_LOCAL_POOL(pool);
  for (u32 i = KG_THREAD; i <= mask; i += KG_BLOCK) ((KG_LOCAL Quad*)pool)[i] = QUADS(in)[i];
  KG_BARRIER();
#define QUAD(i) ((KG_LOCAL Quad*)pool)[i]
#elif LEVEL == 1
#define QUAD(i) QUADS(in)[i]
#else
#define QUAD(i) past_l1(QUADS(in) + (i))
#endif
  const u32 thread = KG_GROUP * KG_BLOCK + KG_THREAD;
  u32 sum = 0;
  KG_ROLLED for (u32 done = 0, at = thread; done < loads; done += 8) {
    KG_UNROLL for (int i = 0; i < 8; ++i, at += stride) sum += sum_of(QUAD(at & mask));
  }
  ((KG_GLOBAL u32*)(out + out_at))[thread] = sum;
}
#endif

#ifdef KG_ENTRY_chase
// Each load gives the place of the next. It stores the last place, and the sum of them all.
KG_KERNEL chase(KG_GLOBAL u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u32 at, u32 loads) {
  u32 sum = 0;
  KG_ROLLED for (u32 done = 0; done < loads; done += 16) {
    KG_UNROLL for (int i = 0; i < 16; ++i) sum += at = *(KG_GLOBAL const u32*)(in + in_at + at);
  }
  *(KG_GLOBAL u64*)(out + out_at) = (u64)sum << 32 | at;
}
#endif
