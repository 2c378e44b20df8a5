// A running sum in three launches: the sum of each tile, the running sum of those sums, and then
// the running sum within each tile. A group has BLOCK threads, and a tile has ITEMS numbers for
// each.

// Gives each thread the sum of `own` over the threads up to itself, and leaves those in `room`.
uint running_sum(uint own, local uint* room) {
  const uint thread = get_local_id(0);
  for (uint step = 1; step <= BLOCK; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    room[thread] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread >= step) own += room[thread - step];
  }
  return own;
}

kernel void sum_tiles(uint n, global const uint* x, global uint* sums) {
  local uint room[BLOCK];
  uint own = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (get_group_id(0) * ITEMS + k) * BLOCK + get_local_id(0);
    if (i < n) own += x[i];
  }
  own = running_sum(own, room);
  if (get_local_id(0) == BLOCK - 1) sums[get_group_id(0)] = own;
}

// One group replaces each tile's sum by the sum of all the tiles before it.
kernel void scan_sums(uint tiles, global uint* sums) {
  local uint room[BLOCK];
  for (uint first = 0, carry = 0; first < tiles; first += BLOCK, carry += room[BLOCK - 1]) {
    const uint i = first + get_local_id(0), own = i < tiles ? sums[i] : 0;
    const uint sum = running_sum(own, room);
    if (i < tiles) sums[i] = carry + sum - own;
  }
}

kernel void scan_tiles(uint n, global const uint* x, global const uint* sums, global uint* y) {
  local uint room[BLOCK];
  for (uint k = 0, carry = sums[get_group_id(0)]; k < ITEMS; ++k, carry += room[BLOCK - 1]) {
    const uint i = (get_group_id(0) * ITEMS + k) * BLOCK + get_local_id(0);
    const uint sum = running_sum(i < n ? x[i] : 0, room);
    if (i < n) y[i] = carry + sum;
  }
}
