// The timed calls. Bound by the function: besides it, a call costs one gate for each argument, and
// its share of a sum.
//
// An argument is a start with new noise in the bits under its mask, which keeps it in its interval.
// An item has a start and a mask for each argument of CHAINS chains, and lasts STEPS steps. With
// LATENCY, the last result goes into the noise, so each call waits for it.

KG_KERNEL loop(KG_GLOBAL const u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u32 visits,
               Bits stride) {
  const u32 thread = KG_GROUP * KG_BLOCK + KG_THREAD;
  Lanes sum = 0, last = 0;
  u32 item = thread % ITEMS;
  KG_ROLLED for (u32 left = visits; left != 0; --left) {
    KG_GLOBAL const Bits* const own = (KG_GLOBAL const Bits*)(in + in_at) + item * WIDTH;
    Lanes starts[CHAINS * ARITY], masks[CHAINS * ARITY];
    KG_UNROLL for (int i = 0; i < CHAINS * ARITY; ++i) {
      starts[i] = LOAD_LANES(own + 2 * i * ITEMS * WIDTH);
      masks[i] = LOAD_LANES(own + (2 * i + 1) * ITEMS * WIDTH);
    }
    item = item + 1 == ITEMS ? 0 : item + 1;
    last = 0;
    Bits noise = 0;
    KG_ROLLED for (int turn = 0; turn < STEPS / UNROLL; ++turn) {
      KG_UNROLL for (int k = 0; k < UNROLL * CHAINS; ++k) {
        if (k % CHAINS == 0) noise += stride;
        Lanes x[ARITY];
        KG_UNROLL for (int a = 0; a < ARITY; ++a) {
          const int i = k % CHAINS * ARITY + a;
          x[a] = starts[i] ^ ((LATENCY ? last ^ noise : (Lanes)noise) & masks[i]);
        }
        last = call(x);
        sum += last;
      }
    }
  }
  // One result counts twice. Over an even number, the same error in the top bit of each would
  // cancel.
  Bits lanes[WIDTH];
  STORE_LANES(last, lanes);
  Bits total = lanes[0];
  STORE_LANES(sum, lanes);
  for (int lane = 0; lane < WIDTH; ++lane) total += lanes[lane];
  ((KG_GLOBAL Bits*)(out + out_at))[thread] = total;
}
