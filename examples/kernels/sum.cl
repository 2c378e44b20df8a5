// Each group adds ITEMS numbers a thread, folds those sums in local memory, and adds to the total.
kernel void sum(uint n, global const uint* x, global uint* total, local uint* sums) {
  const uint thread = get_local_id(0), size = get_local_size(0);
  uint own = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (get_group_id(0) * ITEMS + k) * size + thread;
    if (i < n) own += x[i];
  }
  sums[thread] = own;
  for (uint step = size / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < step) sums[thread] += sums[thread + step];
  }
  if (thread == 0) atomic_add(total, sums[0]);
}

kernel void plain(uint n, global const uint* x, global uint* total) {
  if (get_global_id(0) < n) atomic_add(total, x[get_global_id(0)]);
}
