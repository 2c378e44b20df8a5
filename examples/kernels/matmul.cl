// c = a b, for matrices of n by n. A group of X by Y threads takes a tile of c, each thread TX by
// TY of its elements, and goes along k by DEPTH at a time. n is a multiple of every tile's sides.
#define WIDTH (X * TX)
#define HEIGHT (Y * TY)

kernel void matmul(int n, global const float* a, global const float* b, global float* c) {
  local float from_a[DEPTH][HEIGHT + 1], from_b[DEPTH][WIDTH];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * WIDTH, top = get_group_id(1) * HEIGHT;
  float sums[TY][TX] = {{0}};
  for (int first = 0; first < n; first += DEPTH) {
    for (int i = y * X + x; i < HEIGHT * DEPTH; i += X * Y)
      from_a[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + first + i % DEPTH];
    for (int i = y * X + x; i < DEPTH * WIDTH; i += X * Y)
      from_b[i / WIDTH][i % WIDTH] = b[(first + i / WIDTH) * n + left + i % WIDTH];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k) {
      for (int v = 0; v < TY; ++v) {
        for (int u = 0; u < TX; ++u) sums[v][u] += from_a[k][y * TY + v] * from_b[k][u * X + x];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int v = 0; v < TY; ++v) {
    for (int u = 0; u < TX; ++u) c[(top + y * TY + v) * n + left + u * X + x] = sums[v][u];
  }
}

kernel void plain(int n, global const float* a, global const float* b, global float* c) {
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
