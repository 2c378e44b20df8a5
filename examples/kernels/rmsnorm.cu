// Each warp divides one row by its root mean square, and weighs it. It sums in float, whatever T
// is.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T>
__global__ void rmsnorm(unsigned columns, float epsilon, const T* x, const T* weights, T* y) {
  const size_t row = (size_t{blockIdx.x} * blockDim.y + threadIdx.y) * columns;
  float squares = 0;
  for (unsigned k = threadIdx.x; k < columns; k += 32)
    squares += float(x[row + k]) * float(x[row + k]);
  for (unsigned step = 16; step > 0; step /= 2) squares += __shfl_xor_sync(~0U, squares, step);
  const float scale = rsqrtf(squares / columns + epsilon);
  for (unsigned k = threadIdx.x; k < columns; k += 32)
    y[row + k] = T(float(x[row + k]) * scale * float(weights[k]));
}
