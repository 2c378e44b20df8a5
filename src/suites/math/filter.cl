// Judges f32 results against the device's own f64, a block to a span of arguments, and keeps only
// counts and the worst cases. The rules are those of judge.cpp. Bound by the f64 function, CALLEE.

typedef struct {
  double ulp, ulp_per_unit, least_x, most_x, least_y, most_y, absolute, relative, from, to;
} Bound;

typedef struct {
  u32 first, count, witness;
} Span;

typedef struct {
  double size;
  u32 argument, result;
} Worst;

typedef struct {
  Worst ulp, absolute, offence, witness;
  double ulp_sum;
  u32 measured, correctly_rounded, flushed, lost, unbounded, over_bound;
} Tally;

// The bits of `flags`.
#define FROM_ROUNDED 1
#define COVERS_SPECIALS 2
#define MAY_FLUSH 4

#define MEASURED 0
#define SPECIAL 1
#define FLUSHED 2
#define LOST 3

typedef struct {
  int kind;
  double ulp, absolute;
  bool correctly_rounded, bounded, over_bound;
} Outcome;

#ifdef __CUDACC__
#define as_float __uint_as_float
#define as_uint __float_as_uint
#endif

#define F32_SIGN 0x80000000u
#define F32_INFINITY 0x7f800000u
#define F32_LEAST_NORMAL 0x00800000u
#define ENDLESS AS_REALS((u64)0x7ff << 52)

// A device that flushes f32 denormals would do so in these two conversions as well.
KG_FUNCTION double widened(u32 bits) {
#if F32_DENORMALS
  return as_float(bits);
#else
  const u32 size = bits & ~F32_SIGN;
  if (size >= F32_LEAST_NORMAL) return as_float(bits);
  return size * (bits == size ? 0x1p-149 : -0x1p-149);
#endif
}

KG_FUNCTION u32 narrowed(double value) {
#if !F32_DENORMALS
  if (fabs(value) < 0x1p-126)
    return (u32)rint(fabs(value) * 0x1p149) | ((u32)(AS_LANES(value) >> 32) & F32_SIGN);
#endif
  return as_uint((float)value);
}

KG_FUNCTION double inverse_gap(double exact) {
  // Less one bit, a power of two falls into the binade below.
  const int exponent = exact == 0 ? -126 : (int)(((u64)AS_LANES(fabs(exact)) - 1) >> 52) - 1023;
  return AS_REALS((u64)(1023 + 23 - min(max(exponent, -126), 127)) << 52);
}

KG_FUNCTION u32 steps_between(u32 a, u32 b) {
  const u32 size_a = a & ~F32_SIGN, size_b = b & ~F32_SIGN;
  return (a ^ b) & F32_SIGN ? size_a + size_b : max(size_a, size_b) - min(size_a, size_b);
}

KG_FUNCTION Outcome ruling_on(u32 argument, u32 result, const Bound bound, u32 flags) {
  const double x = widened(argument), exact = CALLEE(x);
  const u32 rounded = narrowed(exact), due = rounded & ~F32_SIGN, size = result & ~F32_SIGN;
  const bool tolerant = bound.absolute + bound.relative > 0 && x >= bound.from && x <= bound.to;
  const bool in_ulp = bound.ulp >= 0 && !(fabs(x) < bound.least_x || fabs(x) > bound.most_x);
  const bool ordinary = (argument & ~F32_SIGN) < F32_INFINITY && due < F32_INFINITY;
  Outcome outcome = {
      MEASURED, 0, 0, false, (tolerant || in_ulp) && (ordinary || flags & COVERS_SPECIALS), false};

  double got = widened(result);
  if (max(due, size) >= F32_INFINITY) {
    const double past = result == size ? 0x1p128 : -0x1p128, ratio = exact / past;
    if (result == rounded || min(due, size) > F32_INFINITY) {
      outcome.kind = SPECIAL;
    } else if (size > F32_INFINITY || !(ratio >= 0.5 && ratio < 2)) {
      outcome.kind = LOST;
      outcome.ulp = ENDLESS;
      outcome.over_bound = outcome.bounded;
    } else if (size == F32_INFINITY) {
      got = past;
    }
  } else if (flags & MAY_FLUSH && size == 0 && due != 0 &&
             due < F32_LEAST_NORMAL + fmax(bound.ulp, 0.0)) {
    outcome.kind = FLUSHED;
  }
  if (outcome.kind != MEASURED) return outcome;

  const u32 steps = steps_between(result, rounded);
  outcome.absolute = fabs(got - exact);
  outcome.ulp = outcome.absolute * inverse_gap(exact);
  outcome.correctly_rounded = steps == 0;
  if (outcome.bounded && tolerant && bound.relative > 0) {
    outcome.over_bound = outcome.absolute > bound.relative * fabs(exact);
  } else if (outcome.bounded && tolerant) {
    outcome.over_bound =
        fabs(got - (flags & FROM_ROUNDED ? widened(rounded) : exact)) > bound.absolute;
  } else if (outcome.bounded &&
             outcome.ulp > (flags & FROM_ROUNDED ? 0.5 * bound.ulp : bound.ulp)) {
    const double allowed = bound.ulp + (ordinary ? floor(bound.ulp_per_unit * fabs(x)) : 0);
    const bool in_steps = flags & FROM_ROUNDED && (due < F32_INFINITY || outcome.ulp < 1);
    outcome.over_bound = (in_steps ? steps : outcome.ulp) > allowed;
  }
  return outcome;
}

KG_FUNCTION Outcome judged(u32 argument, u32 result, const Bound bound, u32 flags) {
  Outcome best = ruling_on(argument, result, bound, flags);
  if (!(flags & MAY_FLUSH) || (argument & ~F32_SIGN) - 1 >= F32_LEAST_NORMAL - 1) return best;
  KG_ROLLED for (u32 sign = 0; sign < 2; ++sign) {
    const Outcome other = ruling_on(sign << 31, result, bound, flags);
    if (other.ulp + 0.5 < best.ulp) {
      best.kind = FLUSHED;
      best.ulp = other.ulp;
      best.over_bound = best.over_bound && other.over_bound;
    }
  }
  return best;
}

KG_FUNCTION Worst worse(Worst a, Worst b) { return b.size > a.size ? b : a; }

KG_FUNCTION Tally merged(Tally a, const Tally b) {
  a.ulp = worse(a.ulp, b.ulp);
  a.absolute = worse(a.absolute, b.absolute);
  a.offence = worse(a.offence, b.offence);
  a.witness = worse(a.witness, b.witness);
  a.ulp_sum += b.ulp_sum;
  a.measured += b.measured;
  a.correctly_rounded += b.correctly_rounded;
  a.flushed += b.flushed;
  a.lost += b.lost;
  a.unbounded += b.unbounded;
  a.over_bound += b.over_bound;
  return a;
}

KG_KERNEL filter(KG_GLOBAL const u8* spans, u64 spans_at, KG_GLOBAL const u8* in, u64 in_at,
                 KG_GLOBAL u8* out, u64 out_at, u32 row_bits, const Bound bound, u32 flags) {
  const Span span = ((KG_GLOBAL const Span*)(spans + spans_at))[KG_GROUP];
  KG_GLOBAL const u32* const results = (KG_GLOBAL const u32*)(in + in_at) + (KG_GROUP << row_bits);
  Tally tally = {{-1}, {-1}, {-1}, {-1}};
  KG_ROLLED for (u32 row = KG_THREAD; row < span.count; row += KG_BLOCK) {
    const u32 argument = span.first + row, result = results[row];
    const Outcome outcome = judged(argument, result, bound, flags);
    const Worst in_ulp = {outcome.ulp, argument, result},
                absolute = {outcome.absolute, argument, result};
    if (outcome.kind == MEASURED) {
      tally.ulp = worse(tally.ulp, in_ulp);
      tally.absolute = worse(tally.absolute, absolute);
      tally.ulp_sum += outcome.ulp;
      tally.measured += 1;
      tally.correctly_rounded += outcome.correctly_rounded;
    }
    if (outcome.over_bound) {
      tally.offence = worse(tally.offence, in_ulp);
      tally.over_bound += 1;
    }
    if (row == span.witness) tally.witness = in_ulp;
    tally.flushed += outcome.kind == FLUSHED;
    tally.lost += outcome.kind == LOST;
    tally.unbounded += !outcome.bounded;
  }

  KG_LOCAL_POOL(pool);
  KG_LOCAL Tally* const all = (KG_LOCAL Tally*)pool;
  for (u32 reach = KG_BLOCK / 2; reach != 0; reach /= 2) {
    all[KG_THREAD] = tally;
    KG_BARRIER();
    if (KG_THREAD < reach) tally = merged(tally, all[KG_THREAD + reach]);
    KG_BARRIER();
  }
  if (KG_THREAD == 0) ((KG_GLOBAL Tally*)(out + out_at))[KG_GROUP] = tally;
}
