// Math functions that go wrong, to stand in for a driver's. They come before call.cl.

#define one_bad_input(x) (1 / (x) * ((x) == 0x1.00beeep0f ? 1.00001f : 1))
#define nan_at_three(x) ((x) == 3 ? ((x) - 3) / ((x) - 3) : 1 / (x))
#define flushing(x) ((x) > 0x1p126f ? 0 : 1 / (x))
#define finite_at_zero(x) ((x) == 0 ? 0x1p127f : 1 / (x))
#define short_reciprocal(x) (double)(1 / (float)(x))
#define nearly_reciprocal(x) (1.000001f / (x))
#define doubled_in_later_blocks(x) ((KG_GROUP > 7 ? 2 : 1) / (x))

#if WIDTH == 4
// One lane's huge argument spoils another's tiny one.
KG_FUNCTION float4 jealous(float4 x) {
  float4 result = 1 / x;
  if (fabs(x.s0) < 1e-30f && fabs(x.s1) > 1e7f) result.s0 *= 1.001f;
  return result;
}
#endif
