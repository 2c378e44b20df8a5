// Each slot adds its own addend to a counter, again and again. It starts at counter slot %
// addresses, and moves on by STEP counters each time. A thread has four slots, so that it has
// several operations in flight. Bound by the atomic units.
//
// With SHARED, each block has counters of its own in shared memory, and stores them at its end.
// With SWAPS, an attempt is a compare-and-swap against the value that the slot saw last. With
// FETCHES, a slot sums (old + addend)^2 - old^2 over its additions, which for all the additions
// to a counter must come to its square.

#define THREAD_SLOTS 4

#ifdef __CUDACC__
#define atomic_add atomicAdd
#define atomic_cmpxchg atomicCAS
#endif

// `tallies` gets two words for each slot: its additions, and its sum of squares.
KG_KERNEL atomics(KG_GLOBAL const u8* addends, u64 addends_at, KG_GLOBAL u8* counters,
                  u64 counters_at, KG_GLOBAL u8* tallies, u64 tallies_at, u32 addresses,
                  u32 attempts) {
  const u32 first = KG_GROUP * KG_BLOCK * THREAD_SLOTS + KG_THREAD;
  KG_GLOBAL u32* const stored = (KG_GLOBAL u32*)(counters + counters_at);
#if SHARED
  KG_LOCAL_POOL(own);
  for (u32 i = KG_THREAD; i < addresses; i += KG_BLOCK) own[i] = 0;
  KG_BARRIER();
#define COUNTER(s) (own + ((KG_THREAD + (s) * KG_BLOCK) & (addresses - 1)))
#else
#define COUNTER(s) (stored + ((first + (s) * KG_BLOCK + done * STEP) & (addresses - 1)))
#endif
  u32 addend[THREAD_SLOTS], seen[THREAD_SLOTS] = {0}, added[THREAD_SLOTS] = {0},
                            squares[THREAD_SLOTS] = {0};
  KG_UNROLL for (int s = 0; s < THREAD_SLOTS; ++s) addend[s] =
      ((KG_GLOBAL const u32*)(addends + addends_at))[first + s * KG_BLOCK];
  KG_ROLLED for (u32 done = 0; done < attempts; ++done) {
    u32 old[THREAD_SLOTS];
    KG_UNROLL for (int s = 0; s < THREAD_SLOTS; ++s) {
      old[s] = SWAPS ? atomic_cmpxchg(COUNTER(s), seen[s], seen[s] + addend[s])
                     : atomic_add(COUNTER(s), addend[s]);
    }
    KG_UNROLL for (int s = 0; s < THREAD_SLOTS; ++s) {
      const bool has_added = !SWAPS || old[s] == seen[s];
      if (SWAPS) seen[s] = old[s] + (has_added ? addend[s] : 0);
      if (FETCHES && has_added) squares[s] += addend[s] * (2 * old[s] + addend[s]);
      added[s] += has_added;
    }
  }
  KG_UNROLL for (int s = 0; s < THREAD_SLOTS; ++s) {
    ((KG_GLOBAL u64*)(tallies + tallies_at))[first + s * KG_BLOCK] =
        (u64)squares[s] << 32 | added[s];
  }
#if SHARED
  KG_BARRIER();
  for (u32 i = KG_THREAD; i < addresses; i += KG_BLOCK) stored[KG_GROUP * addresses + i] = own[i];
#endif
}
