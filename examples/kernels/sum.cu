#include <cstdint>

// Each block adds Items numbers a thread, folds those sums in shared memory, and adds to the total.
template <class T, int Items>
__global__ void sum(uint32_t n, const T* x, T* total) {
  extern __shared__ T sums[];
  T own = 0;
  for (int k = 0; k < Items; ++k) {
    const uint32_t i = (blockIdx.x * Items + k) * blockDim.x + threadIdx.x;
    if (i < n) own += x[i];
  }
  sums[threadIdx.x] = own;
  for (uint32_t step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

extern "C" __global__ void plain(uint32_t n, const uint32_t* x, uint32_t* total) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}
