// Each thread takes part in one collective after another, and each result goes into the next. Bound
// by the shuffles, and in a block by its barrier. KIND numbers the enum of collective.hpp.
//
// A round is one of a Feistel network, which can be undone whatever the collective is. So the
// values never settle, and a round that is left out shows at the end. A broadcast's source is a
// constant in each of a turn's eight rounds, so that no instruction is spent on it.
//
// With BY_DRIVER these are OpenCL's own functions, and a sub-group stands for a warp.

#if !BY_DRIVER
#define WIDTH (IN_BLOCK ? KG_BLOCK : 32)
#elif IN_BLOCK && \
    (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_work_group_collective_functions))
#define WIDTH KG_BLOCK
#define OF_DRIVER(name) work_group_##name
#elif !IN_BLOCK && \
    (defined(cl_khr_subgroups) || defined(__opencl_c_subgroups) || defined(cl_intel_subgroups))
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define WIDTH get_max_sub_group_size()
#define OF_DRIVER(name) sub_group_##name
#else
#define WIDTH 0
#endif

KG_FUNCTION Value collective(Value x, u32 source, KG_LOCAL Value* totals, KG_LOCAL Value* room) {
#if KIND == 3
  return x;
#elif defined(OF_DRIVER) && KIND == 0
  return MINIMUM ? OF_DRIVER(reduce_min)(x) : OF_DRIVER(reduce_add)(x);
#elif defined(OF_DRIVER) && KIND == 1
  return MINIMUM ? OF_DRIVER(scan_inclusive_min)(x) : OF_DRIVER(scan_inclusive_add)(x);
#elif defined(OF_DRIVER)
  return OF_DRIVER(broadcast)(x, source);
#elif KIND == 0
  return IN_BLOCK ? block_reduce(x, totals, room) : warp_reduce(x, room);
#elif KIND == 1
  return IN_BLOCK ? block_scan(x, totals, room) : warp_scan(x, room);
#else
  return IN_BLOCK ? block_broadcast(x, source, totals) : from_lane(x, source, room);
#endif
}

// `count` is a multiple of the block. `width` is given the size of a group, or 0 if the driver has
// no such functions.
KG_KERNEL group_rounds(KG_GLOBAL const u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at,
                       KG_GLOBAL u8* width, u64 width_at, u64 count, u32 rounds) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL Value* const totals = (KG_LOCAL Value*)pool;
  if (KG_GROUP == 0 && KG_THREAD == 0) *(KG_GLOBAL u32*)(width + width_at) = WIDTH;
  for (u64 first = (u64)KG_GROUP * KG_BLOCK; first < count; first += (u64)KG_GROUPS * KG_BLOCK) {
    Value key = ((KG_GLOBAL const Value*)(in + in_at))[first + KG_THREAD];
    Value x = key;
    KG_ROLLED for (u32 done = 0; done < rounds; done += 8) {
      KG_UNROLL_ON_GPU for (u32 i = 0; i < 8; ++i) {
        key += collective(x, 37 * i % (WIDTH + (WIDTH == 0)), totals + i % 2 * 32, totals + 64);
        x ^= key;
      }
    }
    ((KG_GLOBAL Value*)(out + out_at))[first + KG_THREAD] = x;
  }
}
