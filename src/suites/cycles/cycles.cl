// Chains of `steps` instructions, each of which waits for the last. UNROLL of them lie between two
// turns of the loop, so that its own instructions do not show. Thread t takes its constants from
// words t, t + KG_BLOCK and so on of `in`, and stores its results in the same way.

#define PARAMETERS KG_GLOBAL const u8 *in, u64 in_at, KG_GLOBAL u8 *out, u64 out_at, u32 steps
#define IN(Type, i) ((KG_GLOBAL const Type*)(in + in_at))[(i) * KG_BLOCK + KG_THREAD]
#define OUT(Type, i) ((KG_GLOBAL Type*)(out + out_at))[(i) * KG_BLOCK + KG_THREAD]
#define EACH_TURN KG_ROLLED for (u32 left = steps; left != 0; left -= UNROLL)
#define EACH_STEP(i) KG_UNROLL for (int i = 0; i < UNROLL; ++i)

#if defined(KG_ENTRY_cycles_fadd) || defined(KG_ENTRY_cycles_fmul) || defined(KG_ENTRY_cycles_ffma)
KG_KERNEL KG_ENTRY(PARAMETERS) {
  float x = IN(float, 0);
  const float a = IN(float, 1), b = IN(float, 2);
  EACH_TURN {
    EACH_STEP(i) {
#if defined(KG_ENTRY_cycles_fadd)
      x += i % 2 == 0 ? a : b;
#elif defined(KG_ENTRY_cycles_fmul)
      x *= i % 2 == 0 ? a : b;
#else
      x = fma(x, a, b);
#endif
#if !KG_GPU
      // A processor stores beside the chain. Intel's compiler would otherwise reorder the steps.
      *(KG_GLOBAL volatile float*)&OUT(float, 0) = x;
#endif
    }
  }
  OUT(float, 0) = x;
}
#endif

#ifdef KG_ENTRY_cycles_shuffle
KG_KERNEL cycles_shuffle(PARAMETERS) {
  u32 x = IN(u32, 0);
  const u32 source = IN(u32, 1);
  EACH_TURN {
    EACH_STEP(i) asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(source));
  }
  OUT(u32, 0) = x;
}
#endif

#ifdef KG_ENTRY_cycles_barrier
// Once a turn, each thread takes its neighbour's value, which is right only if the barriers hold.
KG_KERNEL cycles_barrier(PARAMETERS) {
  KG_LOCAL_POOL(values);
  u32 x = IN(u32, 0);
  EACH_TURN {
    values[KG_THREAD] = x;
    EACH_STEP(i) {
      if (i == UNROLL / 2) x = 3 * values[(KG_THREAD + 33) % KG_BLOCK] + 1;
#if KG_PTX
      asm volatile("bar.sync 0;" ::: "memory");
#else
      KG_BARRIER();
#endif
    }
  }
  OUT(u32, 0) = x;
}
#endif

#ifdef KG_ENTRY_cycles_lds
// Each load gives the place of the next: with INDEXED as an index, and otherwise in bytes. A lane
// stays in its own bank.
KG_KERNEL cycles_lds(PARAMETERS) {
  KG_LOCAL_POOL(places);
  for (u32 i = 0; i < PLACES; ++i)
    places[i * KG_BLOCK + KG_THREAD] = IN(u32, i) * (INDEXED ? 1 : 4);
  KG_BARRIER();
  u32 x = KG_THREAD * (INDEXED ? 1 : 4);
  EACH_TURN { EACH_STEP(i) x = INDEXED ? places[x] : *(KG_LOCAL u32*)((KG_LOCAL u8*)places + x); }
  OUT(u32, 0) = x / (INDEXED ? 1 : 4);
}
#endif

#ifdef KG_ENTRY_cycles_mma
KG_KERNEL cycles_mma(PARAMETERS) {
  u32 factors[6];
  float d[4] = {0};
  KG_UNROLL for (int i = 0; i < 6; ++i) factors[i] = IN(u32, i);
  EACH_TURN {
    EACH_STEP(i) {
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
          "{%8, %9}, {%0, %1, %2, %3};"
          : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
          : "r"(factors[0]), "r"(factors[1]), "r"(factors[2]), "r"(factors[3]), "r"(factors[4]),
            "r"(factors[5]));
    }
  }
  // Adding zero turns -0 into 0.
  KG_UNROLL for (int i = 0; i < 4; ++i) OUT(float, i) = d[i] + 0;
}
#endif
