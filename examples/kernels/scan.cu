// A running sum in three launches: the sum of each tile, the running sum of those sums, and then
// the running sum within each tile. A block has BLOCK threads, and a tile has ITEMS numbers for
// each.

// Gives each thread the sum of `own` over the threads up to itself, and the block's whole sum.
__device__ unsigned running_sum(unsigned own, unsigned& whole) {
  __shared__ unsigned of_warps[BLOCK / 32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned earlier = __shfl_up_sync(~0U, own, step);
    if (lane >= step) own += earlier;
  }
  __syncthreads();  // An earlier call may still be reading the sums.
  if (lane == 31) of_warps[warp] = own;
  __syncthreads();
  whole = 0;
  for (unsigned other = 0; other < BLOCK / 32; ++other) {
    if (other == warp) own += whole;
    whole += of_warps[other];
  }
  return own;
}

__global__ void sum_tiles(unsigned n, const unsigned* x, unsigned* sums) {
  unsigned own = 0, whole;
  for (unsigned k = 0; k < ITEMS; ++k) {
    const unsigned i = (blockIdx.x * ITEMS + k) * BLOCK + threadIdx.x;
    if (i < n) own += x[i];
  }
  running_sum(own, whole);
  if (threadIdx.x == 0) sums[blockIdx.x] = whole;
}

// One block replaces each tile's sum by the sum of all the tiles before it.
__global__ void scan_sums(unsigned tiles, unsigned* sums) {
  unsigned carry = 0, whole;
  for (unsigned first = 0; first < tiles; first += BLOCK, carry += whole) {
    const unsigned i = first + threadIdx.x, own = i < tiles ? sums[i] : 0;
    const unsigned sum = running_sum(own, whole);
    if (i < tiles) sums[i] = carry + sum - own;
  }
}

__global__ void scan_tiles(unsigned n, const unsigned* x, const unsigned* sums, unsigned* y) {
  unsigned carry = sums[blockIdx.x], whole;
  for (unsigned k = 0; k < ITEMS; ++k, carry += whole) {
    const unsigned i = (blockIdx.x * ITEMS + k) * BLOCK + threadIdx.x;
    const unsigned sum = running_sum(i < n ? x[i] : 0, whole);
    if (i < n) y[i] = carry + sum;
  }
}
