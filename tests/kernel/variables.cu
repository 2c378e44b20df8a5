// Kernels that use what only CUDA has. With HOST, only nvcc compiles the file.
#ifdef HOST
#include <algorithm>
#include <vector>
#endif

namespace filter {
__constant__ float table[16];
}
__constant__ float scale;
__constant__ int ready[2] = {1, 2};
__device__ unsigned launches;

struct View {
  int n;
  float* values;
};

template <class T>
__global__ void look_up(int n, const T* x, T* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) ++launches;
  if (i < n) y[i] = scale * filter::table[i % 8] * x[i] * ready[i % 2];
}

extern "C" __global__ void copy_view(View from, View to) {
  if (threadIdx.x < from.n) to.values[threadIdx.x] = from.values[threadIdx.x];
}

#ifdef OLD_TEXTURE
texture<unsigned char, 2, cudaReadModeNormalizedFloat> picture;

__global__ void shift(float* y) {
  y[threadIdx.y * blockDim.x + threadIdx.x] =
      tex2D(picture, threadIdx.x + 1.5F, threadIdx.y + 0.5F);
}
#endif

#ifdef HOST
int main() {
  std::vector<float> x(std::max(1, 2));
  copy_view<<<1, 1>>>({2, x.data()}, {2, x.data()});
}
#endif
