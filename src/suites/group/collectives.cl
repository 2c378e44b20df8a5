// What the threads of a warp or a block work out together, on values of BITS bits. All of a block's
// threads must make the same calls. MINIMUM chooses the operation, which is otherwise a sum.
//
// NVIDIA's GPUs pass values by shuffles. Any other passes them through `room`, which has a value
// for each thread.

#if BITS == 32
typedef u32 Value;
#else
typedef u64 Value;
#endif

#define NEUTRAL (MINIMUM ? ~(Value)0 : 0)
#define BLOCK_WARPS (KG_BLOCK / 32)

KG_FUNCTION Value combine(Value a, Value b) { return !MINIMUM ? a + b : a < b ? a : b; }

#if KG_PTX

#define SHUFFLE(name, mode, last_lane)                                     \
  KG_FUNCTION Value name(Value value, u32 which, KG_LOCAL Value* room) {   \
    u32 low = value, high = (u64)value >> 32;                              \
    asm volatile("shfl.sync." mode ".b32 %0, %0, %1, " last_lane ", -1;"   \
                 : "+r"(low)                                               \
                 : "r"(which));                                            \
    if (BITS == 64)                                                        \
      asm volatile("shfl.sync." mode ".b32 %0, %0, %1, " last_lane ", -1;" \
                   : "+r"(high)                                            \
                   : "r"(which));                                          \
    return (u64)high << 32 | low;                                          \
  }
SHUFFLE(from_lane, "idx", "31")
SHUFFLE(from_below, "up", "0")
SHUFFLE(from_partner, "bfly", "31")

#else

KG_FUNCTION Value from_lane(Value value, u32 lane, KG_LOCAL Value* room) {
  KG_BARRIER();
  room[KG_THREAD] = value;
  KG_BARRIER();
  return room[KG_THREAD - KG_LANE + lane];
}
#define from_below(value, apart, room) from_lane(value, (KG_LANE - (apart)) % 32, room)
#define from_partner(value, apart, room) from_lane(value, KG_LANE ^ (apart), room)

#endif

KG_FUNCTION Value warp_reduce(Value value, KG_LOCAL Value* room) {
#if KG_SM >= 80 && BITS == 32
  if (MINIMUM) asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(value));
  if (!MINIMUM) asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(value));
#else
  KG_UNROLL_ON_GPU for (u32 apart = 16; apart != 0; apart /= 2) value =
      combine(value, from_partner(value, apart, room));
#endif
  return value;
}

KG_FUNCTION Value warp_scan(Value value, KG_LOCAL Value* room) {
  KG_UNROLL_ON_GPU for (u32 apart = 1; apart < 32; apart *= 2) {
    const Value below = from_below(value, apart, room);
    if (KG_LANE >= apart) value = combine(value, below);
  }
  return value;
}

// Gives every thread what the block's first `count` warps have together.
KG_FUNCTION Value of_warps(KG_LOCAL const Value* totals, u32 count, KG_LOCAL Value* room) {
  return warp_reduce(KG_LANE < count ? totals[KG_LANE] : NEUTRAL, room);
}

// The next three take one barrier. `totals` has a value for each warp, and a thread may still read
// it until the next barrier. So calls that follow each other take turns with two of them.

KG_FUNCTION Value block_reduce(Value value, KG_LOCAL Value* totals, KG_LOCAL Value* room) {
  value = warp_reduce(value, room);
  if (KG_LANE == 0) totals[KG_THREAD / 32] = value;
  KG_BARRIER();
  return of_warps(totals, BLOCK_WARPS, room);
}

KG_FUNCTION Value block_scan(Value value, KG_LOCAL Value* totals, KG_LOCAL Value* room) {
  value = warp_scan(value, room);
  if (KG_LANE == 31) totals[KG_THREAD / 32] = value;
  KG_BARRIER();
  return combine(of_warps(totals, KG_THREAD / 32, room), value);
}

KG_FUNCTION Value block_broadcast(Value value, u32 thread, KG_LOCAL Value* totals) {
  if (KG_THREAD == thread) totals[0] = value;
  KG_BARRIER();
  return totals[0];
}
