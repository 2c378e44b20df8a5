// y = a x + y
kernel void saxpy(uint n, float a, global const float* x, global float* y) {
  const uint i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
