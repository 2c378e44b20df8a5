// A filter whose taps are in constant memory, and whose sizes come in a struct.
__constant__ float taps[64];

struct Sizes {
  unsigned char taps;
  size_t outputs;
};

__global__ void fir(Sizes sizes, const float* x, float* y) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= sizes.outputs) return;
  float sum = 0;
  for (unsigned k = 0; k < sizes.taps; ++k) sum += taps[k] * x[i + k];
  y[i] = sum;
}
