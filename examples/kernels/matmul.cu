// c = a b, for matrices of n by n. A block of X by Y threads takes a tile of c, each thread TX by
// TY of its elements, and goes along k by DEPTH at a time. n is a multiple of every tile's sides.
#define WIDTH (X * TX)
#define HEIGHT (Y * TY)

__global__ void matmul(int n, const float* a, const float* b, float* c) {
  __shared__ float from_a[DEPTH][HEIGHT + 1], from_b[DEPTH][WIDTH];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * WIDTH, top = blockIdx.y * HEIGHT;
  float sums[TY][TX] = {{0}};
  for (int first = 0; first < n; first += DEPTH) {
    for (int i = y * X + x; i < HEIGHT * DEPTH; i += X * Y)
      from_a[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + first + i % DEPTH];
    for (int i = y * X + x; i < DEPTH * WIDTH; i += X * Y)
      from_b[i / WIDTH][i % WIDTH] = b[(first + i / WIDTH) * n + left + i % WIDTH];
    __syncthreads();
    for (int k = 0; k < DEPTH; ++k) {
      for (int v = 0; v < TY; ++v) {
        for (int u = 0; u < TX; ++u) sums[v][u] += from_a[k][y * TY + v] * from_b[k][u * X + x];
      }
    }
    __syncthreads();
  }
  for (int v = 0; v < TY; ++v) {
    for (int u = 0; u < TX; ++u) c[(top + y * TY + v) * n + left + u * X + x] = sums[v][u];
  }
}

__global__ void plain(int n, const float* a, const float* b, double* c) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += (double)a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
