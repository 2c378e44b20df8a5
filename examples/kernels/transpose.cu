// A tile goes through shared memory, so that reads and writes both follow rows. PAD parts its
// banks.
__global__ void transpose(int rows, int columns, const float* from, float* to) {
  __shared__ float tile[32][32 + PAD];
  const int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += HEIGHT) {
    if (top + y < rows && left + x < columns) tile[y][x] = from[(top + y) * columns + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += HEIGHT) {
    if (left + y < columns && top + x < rows) to[(left + y) * rows + top + x] = tile[x][y];
  }
}
