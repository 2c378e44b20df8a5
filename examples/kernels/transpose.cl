// A tile goes through local memory, so that reads and writes both follow rows. PAD parts its banks.
kernel void transpose(int rows, int columns, global const float* from, global float* to) {
  local float tile[32][32 + PAD];
  const int x = get_local_id(0), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (int y = get_local_id(1); y < 32; y += HEIGHT) {
    if (top + y < rows && left + x < columns) tile[y][x] = from[(top + y) * columns + left + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < 32; y += HEIGHT) {
    if (left + y < columns && top + x < rows) to[(left + y) * rows + top + x] = tile[x][y];
  }
}
