// Small kernels for specs with steps, structs and other kinds of argument.

#ifndef FAULT
#define FAULT 0
#endif
#define INDEX (KG_GROUP * KG_BLOCK + KG_THREAD)

KG_KERNEL sum_parts(u32 n, u32 parts, KG_GLOBAL const u32* x, KG_GLOBAL u32* sums) {
  if (INDEX >= parts - (FAULT == 1)) return;
  u32 sum = 0;
  for (u32 i = INDEX; i < n; i += parts) sum += x[i];
  sums[INDEX] = sum;
}

KG_KERNEL sum_all(u32 n, KG_GLOBAL const u32* x, KG_GLOBAL u32* total) {
  u32 sum = FAULT == 2;
  for (u32 i = 0; i < n; ++i) sum += x[i];
  total[0] = sum;
}

KG_KERNEL reverse(u32 n, KG_GLOBAL const float* x, KG_GLOBAL float* y) {
  if (INDEX < n) y[INDEX] = x[FAULT == 1 && INDEX == 0 ? 0 : n - 1 - INDEX];
}

KG_KERNEL keep(u32 n, KG_GLOBAL const float* x, KG_GLOBAL float* y) {
  if (INDEX < n) y[INDEX] = x[INDEX];
}

#ifdef element
KG_KERNEL twice(u32 n, KG_GLOBAL const element* x, KG_GLOBAL element* y) {
  if (INDEX < n) y[INDEX] = 2 * x[INDEX];
}
#endif

typedef struct {
  short shift;
  float weights[2];
} Line;

typedef struct {
  u8 is_on;
  u64 n;
  Line line;
  u8 last;
} Settings;

KG_KERNEL weigh(Settings s, KG_GLOBAL const float* x, KG_GLOBAL float* y) {
  if (INDEX < s.n)
    y[INDEX] = s.is_on * s.line.weights[INDEX % 2] * x[INDEX] + s.line.shift + s.last;
}

KG_KERNEL turn(float2 by, KG_GLOBAL const float* z, KG_GLOBAL float* w, KG_GLOBAL u8* is_right) {
  w[2 * INDEX] = by.x * z[2 * INDEX] - by.y * z[2 * INDEX + 1];
  w[2 * INDEX + 1] = by.x * z[2 * INDEX + 1] + by.y * z[2 * INDEX];
  is_right[INDEX] = z[2 * INDEX] > 0;
}

KG_KERNEL negate_bf16(KG_GLOBAL const unsigned short* x, KG_GLOBAL unsigned short* y) {
  y[INDEX] = x[INDEX] ^ 0x8000;
}
