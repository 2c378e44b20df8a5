// The timed calls. Bound by the function: besides it, a call costs one gate for each argument, and
// its share of a sum.
//
// An argument is a start with new noise in the bits under its mask, which keeps it in its interval.
// Each of ITEMS items has a start and a mask for each argument of CHAINS chains, and a turn takes
// UNROLL steps of them. With LATENCY, the last result goes into the noise, so each call waits for
// it.
//
// A replay stops after fewer turns and stores the last one's results. It is this very code, because
// relaxed math lets a compiler build the same call differently in another kernel.

#define CALLS (UNROLL * CHAINS)

KG_KERNEL loop(KG_GLOBAL const u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u32 visits,
               u32 turns, Bits stride, u32 is_replay) {
  const u32 thread = KG_GROUP * KG_BLOCK + KG_THREAD;
  Lanes sum = 0, results[CALLS];
  u32 item = thread % ITEMS;
  KG_ROLLED do {
    KG_GLOBAL const Bits* const own = (KG_GLOBAL const Bits*)(in + in_at) + item * WIDTH;
    Lanes starts[CHAINS * ARITY], masks[CHAINS * ARITY];
    KG_UNROLL for (int i = 0; i < CHAINS * ARITY; ++i) {
      starts[i] = LOAD_LANES(own + 2 * i * ITEMS * WIDTH);
      masks[i] = LOAD_LANES(own + (2 * i + 1) * ITEMS * WIDTH);
    }
    item = item + 1 == ITEMS ? 0 : item + 1;
    Lanes last = 0;
    Bits noise = 0;
    u32 left = turns;
    KG_ROLLED do {
      KG_UNROLL for (int k = 0; k < CALLS; ++k) {
        if (k % CHAINS == 0) noise += stride;
        Lanes x[ARITY];
        KG_UNROLL for (int a = 0; a < ARITY; ++a) {
          const int i = k % CHAINS * ARITY + a;
          x[a] = starts[i] ^ ((LATENCY ? last ^ noise : (Lanes)noise) & masks[i]);
        }
        sum += results[k] = last = call(x);
      }
    }
    while (--left != 0);
  }
  while (--visits != 0);

  KG_GLOBAL Bits* const to = (KG_GLOBAL Bits*)(out + out_at);
  if (!is_replay) {
    // One result counts twice: over an even number, the same error in each top bit would cancel.
    Bits lanes[WIDTH];
    STORE_LANES(results[CALLS - 1], lanes);
    Bits total = lanes[0];
    STORE_LANES(sum, lanes);
    for (int lane = 0; lane < WIDTH; ++lane) total += lanes[lane];
    to[thread] = total;
  } else if (thread < ITEMS) {
    KG_UNROLL for (int k = 0; k < CALLS; ++k)
        STORE_LANES(results[k], to + (k * ITEMS + thread) * WIDTH);
  }
}
