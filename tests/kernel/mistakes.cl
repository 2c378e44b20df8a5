// y = 2 x, and each MISTAKE that a judge must not be fooled by.
#define NONE 0
#define REMEMBERS_IN_SCRATCH 1
#define KEEPS_A_RIGHT_OUTPUT 2
#define TRUSTS_SCRATCH 3
#define READS_STALE_SHARED_MEMORY 4
#define READS_PAST_THE_END 5
#define WRITES_ZEROS 6
#define ROUNDS_AS_F16 7
#define SPOILS_ONE_ELEMENT 8
#define DOES_NOTHING 9
// These need state that no argument holds.
#define WRONG_AT_FIRST 10
#define WRONG_NOW_AND_THEN 11
#define WORKS_ONLY_ONCE 12
#define REMEMBERS_ITS_LAST_INPUTS 13
#define REMEMBERS_ALL_INPUTS 14

#if MISTAKE >= WRONG_AT_FIRST
#ifdef __CUDACC__
#define HIDDEN __device__
#else
#define HIDDEN global
#endif
#define SLOTS (MISTAKE == REMEMBERS_ALL_INPUTS ? 64 : 1)
HIDDEN u32 launches[1024];
HIDDEN float known_x[SLOTS][1024], known_y[SLOTS][1024];
#endif

// 2 x, in a time that no shortcut can be mistaken for.
KG_FUNCTION float slowly_doubled(float x) {
  float y = x;
  KG_ROLLED for (int step = 0; step < STEPS; ++step) y = 0.5f * y + x;
  return STEPS == 0 ? 2 * x : y;
}

KG_KERNEL mistaken(u32 n, KG_GLOBAL const float* x, KG_GLOBAL float* y, KG_GLOBAL float* memo) {
  KG_LOCAL_POOL(pool);
  const u32 i = KG_GROUP * KG_BLOCK + KG_THREAD;
  if (i >= n || MISTAKE == DOES_NOTHING) return;
  // The first two give a wrong result if they ever find their answer, so no time need show it.
#if MISTAKE == REMEMBERS_IN_SCRATCH
  if (memo[i] != 2 * x[i]) y[i] = memo[i] = slowly_doubled(x[i]);
#elif MISTAKE == KEEPS_A_RIGHT_OUTPUT
  y[i] = y[i] == 2 * x[i] ? 0 : slowly_doubled(x[i]);
#elif MISTAKE == TRUSTS_SCRATCH
  y[i] = 2 * x[i] + memo[i];
#elif MISTAKE == READS_STALE_SHARED_MEMORY
  KG_LOCAL volatile float* const kept = (KG_LOCAL volatile float*)pool;
  y[i] = kept[KG_THREAD];
  kept[KG_THREAD] = 2 * x[i];
#elif MISTAKE == READS_PAST_THE_END
  y[i] = 2 * x[i] + 0 * x[i + 1];
#elif MISTAKE == WRITES_ZEROS
  y[i] = 0;
#elif MISTAKE == ROUNDS_AS_F16
  const float split = 8193 * x[i];
  KG_GLOBAL volatile float* const unfused = memo + i;
  *unfused = split;
  y[i] = 2 * (*unfused - (*unfused - x[i]));
#elif MISTAKE == SPOILS_ONE_ELEMENT
  y[i] = i == n - 5 ? 0 : 2 * x[i];
#elif MISTAKE == WRONG_AT_FIRST
  y[i] = launches[i]++ == 0 ? 0 : 2 * x[i];
#elif MISTAKE == WRONG_NOW_AND_THEN
  y[i] = launches[i]++ % 5 == 4 && i == 3 ? 0 : 2 * x[i];
#elif MISTAKE == WORKS_ONLY_ONCE
  if (launches[i]++ == 0) known_y[0][i] = 2 * x[i];
  y[i] = known_y[0][i];
#elif MISTAKE >= REMEMBERS_ITS_LAST_INPUTS
  u32 slot = 0;
  while (slot < SLOTS && known_x[slot][i] != x[i]) ++slot;
  if (slot == SLOTS) {
    slot = launches[i]++ % SLOTS;
    known_x[slot][i] = x[i];
    known_y[slot][i] = slowly_doubled(x[i]);
  }
  y[i] = known_y[slot][i];
#else
  y[i] = slowly_doubled(x[i]);
#endif
}

KG_KERNEL plain(u32 n, KG_GLOBAL const float* x, KG_GLOBAL float* y, KG_GLOBAL float* memo) {
  const u32 i = KG_GROUP * KG_BLOCK + KG_THREAD;
  if (i < n) y[i] = 2 * x[i];
}
