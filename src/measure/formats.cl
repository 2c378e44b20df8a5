// Reading and rounding numbers of any format, in doubles. Kernels and the host (numbers.hpp) both
// compile this text, so they cannot disagree about a value.

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct {
  u32 bytes;
  u32 exponent_bits;  // 0 for an integer.
  u32 fraction_bits;
  u32 is_signed;
  u32 has_infinity;  // Without it, the top exponent holds numbers too, but for one NaN.
} KgFormat;

typedef union {
  u64 bits;
  double value;
} KgDouble;

KG_FUNCTION double kg_double_of(u64 bits) {
  KgDouble both;
  both.bits = bits;
  return both.value;
}

KG_FUNCTION u64 kg_bits_of(double value) {
  KgDouble both;
  both.value = value;
  return both.bits;
}

// SplitMix64's finaliser.
KG_FUNCTION u64 kg_mixed(u64 x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

KG_FUNCTION double kg_power_of_two(int exponent) {
  return kg_double_of((u64)(exponent + 1023) << 52);
}
KG_FUNCTION double kg_infinity() { return kg_power_of_two(1024); }
KG_FUNCTION bool kg_is_finite(double value) { return fabs(value) < kg_infinity(); }

// That of the smallest normal number.
KG_FUNCTION int kg_least_exponent(KgFormat format) { return 2 - (1 << (format.exponent_bits - 1)); }

// Zeros and denormals have the least exponent.
KG_FUNCTION int kg_exponent(KgFormat format, double value) {
  const int exponent = (int)(kg_bits_of(value) >> 52 & 0x7ff) - 1023;
  return exponent > kg_least_exponent(format) ? exponent : kg_least_exponent(format);
}

// The distance from a number of this size to the next one further from zero.
KG_FUNCTION double kg_gap(KgFormat format, double value) {
  return kg_power_of_two(kg_exponent(format, value)) * kg_power_of_two(-(int)format.fraction_bits);
}

KG_FUNCTION double kg_largest(KgFormat format) {
  const int extra = format.has_infinity ? 0 : 1;
  return (2 - kg_power_of_two(extra - (int)format.fraction_bits)) *
         kg_power_of_two(1 - kg_least_exponent(format) + extra);
}

// To the nearest, and ties to even. What the format cannot hold becomes an infinity.
KG_FUNCTION double kg_rounded(KgFormat format, double value) {
  if (format.bytes == 8) return value;
  if (!(fabs(value) < 2 * kg_largest(format))) return value * kg_infinity();
  // Adding a number whose last place is the format's makes the processor do the rounding.
  const double shifter =
      1.5 * kg_power_of_two(kg_exponent(format, value) - (int)format.fraction_bits + 52);
  const double size = fabs(value) + shifter - shifter;
  return copysign(size > kg_largest(format) ? kg_infinity() : size, value);
}

// The encoding of a float that is rounded so. A format with no infinity has a NaN in its place.
KG_FUNCTION u64 kg_encoded(KgFormat format, double value) {
  if (format.bytes == 8) return kg_bits_of(value);
  const u64 sign = kg_bits_of(value) >> 63 << (8 * format.bytes - 1);
  const u64 nan = ((u64)1 << (8 * format.bytes - 1)) - 1;
  const double size = fabs(kg_rounded(format, value));
  if (!kg_is_finite(size))
    return size == size && format.has_infinity
               ? sign | nan >> format.fraction_bits << format.fraction_bits
               : nan;
  // The leading 1 of a normal number carries into the exponent's field.
  const int exponent = kg_exponent(format, size);
  return sign | (((u64)(exponent - kg_least_exponent(format)) << format.fraction_bits) +
                 (u32)(size * kg_power_of_two((int)format.fraction_bits - exponent)));
}

KG_FUNCTION void kg_store(u32 bytes, KG_GLOBAL u8* array, u64 i, u64 bits) {
  if (bytes == 8) ((KG_GLOBAL u64*)array)[i] = bits;
  if (bytes == 4) ((KG_GLOBAL u32*)array)[i] = (u32)bits;
  if (bytes == 2) ((KG_GLOBAL unsigned short*)array)[i] = (unsigned short)bits;
  if (bytes == 1) array[i] = (u8)bits;
}

// Element `i` of an array. A signed integer is extended to 64 bits.
KG_FUNCTION u64 kg_load(KgFormat format, KG_GLOBAL const u8* array, u64 i) {
  if (format.bytes == 8) return ((KG_GLOBAL const u64*)array)[i];
  const u64 bits = format.bytes == 4   ? ((KG_GLOBAL const u32*)array)[i]
                   : format.bytes == 2 ? ((KG_GLOBAL const unsigned short*)array)[i]
                                       : array[i];
  const u64 sign = format.is_signed && !format.exponent_bits ? (u64)1 << (8 * format.bytes - 1) : 0;
  return (bits ^ sign) - sign;
}

// Short floats are taken apart as integers, because a device may flush their denormals.
KG_FUNCTION double kg_value(KgFormat format, u64 bits) {
  if (!format.exponent_bits)
    return format.is_signed && bits >> 63 ? -(double)(0 - bits) : (double)bits;
  if (format.bytes == 8) return kg_double_of(bits);
  const u32 one = 1u << format.fraction_bits;
  const u32 top = (1u << format.exponent_bits) - 1;
  const u32 field = (u32)bits >> format.fraction_bits & top;
  const u32 fraction = (u32)bits & (one - 1);
  const int exponent = kg_least_exponent(format) + (field ? (int)field - 1 : 0);
  double size = (double)(field ? one + fraction : fraction) *
                kg_power_of_two(exponent - (int)format.fraction_bits);
  if (field == top && (format.has_infinity || fraction == one - 1))
    size = fraction ? kg_double_of((u64)0xfff << 51) : kg_infinity();
  return bits >> (8 * format.bytes - 1) ? -size : size;
}
