// y += 2 x, and each FAULT that a user's kernel may have. 8 has none, 9 changes the job, and 10 is
// slow in a large grid.
#include "factor.h"

#define TIMES (FAULT == 9 ? 4 : FACTOR)

KG_KERNEL doubling(unsigned n, KG_GLOBAL float* x, KG_GLOBAL float* y) {
  const u32 i = KG_GROUP * KG_BLOCK + KG_THREAD;
  if (i >= n + (FAULT == 2) || FAULT == 4) return;
#if FAULT == 5
  this is no C;
#endif
  KG_GLOBAL volatile float* const slow = y + i;
  y[i] += TIMES * x[i] + (FAULT == 1 && i == 7) + (FAULT == 2);
  if (FAULT == 3) x[i] += 1;
  if (FAULT == 6) y[(u64)1 << 44] = 0;
  while (FAULT == 7) *slow = 0;
  for (u32 turn = 0; FAULT == 10 && i == 0 && turn < (KG_GROUPS > 9 ? 100000 : 10); ++turn)
    *slow = *slow;
}

KG_KERNEL exact(unsigned n, KG_GLOBAL const float* x, KG_GLOBAL double* y) {
  const u32 i = KG_GROUP * KG_BLOCK + KG_THREAD;
  if (i < n) y[i] += TIMES * (double)x[i];
}
