// Holding an array against its answer, an element at a time. The host compiles this text too
// (tally.hpp), for devices that have no f64 and to name the elements that a device found wrong.

// An element is right if it is the answer rounded to its type, or is within any one of these.
typedef struct {
  double ulp, absolute, relative;
} KgBounds;

typedef struct {
  KgFormat of_output, of_answer;
  u32 surveys;     // Describe the answer, and read no output.
  u32 sees_zeros;  // Take the output to be all zeros, and do not read it.
  u64 junk;        // A survey counts the elements that have these bits.
  KgBounds bounds;
  double typical;  // An error's share is of this, or of the answer's size if that is more.
  double scale;    // A power of two that keeps squares and sums within a double's range.
  double mask;  // Unless this is 0, answers of this size or more count toward no sum and no figure.
} KgTask;

typedef struct {
  // Of the output.
  u64 wrong;
  u64 lost;  // NaN or infinite in place of a number, or the reverse.
  double worst_ulp, worst_absolute, worst_share;
  double error_squares;
  // Of the answer.
  u64 numbers;  // Those that are finite in the output's type. The other figures are of these.
  u64 junk, digest;
  double largest, squares;
  double sums[2];  // With random signs, so that no change of the answer cancels in both.
} KgTally;

KG_FUNCTION double kg_more(double a, double b) { return a > b ? a : b; }

KG_FUNCTION KgTally kg_merged(KgTally a, KgTally b) {
  a.wrong += b.wrong;
  a.lost += b.lost;
  a.worst_ulp = kg_more(a.worst_ulp, b.worst_ulp);
  a.worst_absolute = kg_more(a.worst_absolute, b.worst_absolute);
  a.worst_share = kg_more(a.worst_share, b.worst_share);
  a.error_squares += b.error_squares;
  a.numbers += b.numbers;
  a.junk += b.junk;
  a.digest += b.digest;
  a.largest = kg_more(a.largest, b.largest);
  a.squares += b.squares;
  a.sums[0] += b.sums[0];
  a.sums[1] += b.sums[1];
  return a;
}

KG_FUNCTION bool kg_is_masked(const KgTask* task, double exact) {
  return task->mask != 0 && fabs(exact) >= task->mask;
}

KG_FUNCTION void kg_survey(KgTally* tally, const KgTask* task, u64 bits, u64 index) {
  const u64 salt = kg_mixed(index + 1);
  tally->digest += kg_mixed(bits ^ salt);
  tally->junk += bits == task->junk;
  const double exact = kg_value(task->of_answer, bits);
  if (!kg_is_finite(task->of_output.exponent_bits ? kg_rounded(task->of_output, exact) : exact))
    return;
  if (kg_is_masked(task, exact)) return;
  const double scaled = exact * task->scale;
  tally->numbers += 1;
  tally->largest = kg_more(tally->largest, fabs(exact));
  tally->squares += scaled * scaled;
  tally->sums[0] += salt & 1 ? scaled : -scaled;
  tally->sums[1] += salt & 2 ? scaled : -scaled;
}

KG_FUNCTION void kg_hold_integer(KgTally* tally, const KgTask* task, u64 got, u64 due) {
  const double value = kg_value(task->of_output, got);
  const double exact = kg_value(task->of_answer, due);
  // Doubles cannot tell large integers apart.
  const bool by_bits = !task->of_answer.exponent_bits && (value < 0) == (exact < 0);
  const double error = by_bits ? (double)(got > due ? got - due : due - got) : fabs(value - exact);
  tally->wrong += !kg_is_finite(error) ||
                  error > kg_more(task->bounds.absolute, task->bounds.relative * fabs(exact));
}

KG_FUNCTION void kg_hold_float(KgTally* tally, const KgTask* task, double value, double exact) {
  const KgFormat format = task->of_output;
  const double rounded = kg_rounded(format, exact);
  if (!kg_is_finite(value) || !kg_is_finite(rounded)) {
    if (value == rounded || (value != value && exact != exact)) return;
    // A type with no infinity overflows to NaN in some libraries, and saturates in others.
    if (!format.has_infinity && fabs(rounded) == kg_infinity() &&
        (value != value || value == copysign(kg_largest(format), exact)))
      return;
    if (!kg_is_finite(value) || !kg_is_finite(exact)) {
      tally->wrong += 1;
      tally->lost += 1;
      return;
    }
  }
  const double error = fabs(value - exact);
  const double gap = kg_gap(format, exact);
  const double size = kg_more(fabs(exact), task->typical);
  tally->wrong += value != rounded && error > task->bounds.absolute &&
                  error > task->bounds.relative * fabs(exact) && error > task->bounds.ulp * gap;
  // Division is slow, and a new worst is rare.
  if (error > tally->worst_share * size) tally->worst_share = error / size;
  if (kg_is_masked(task, exact)) return;
  if (error > tally->worst_ulp * gap) tally->worst_ulp = error / gap;
  tally->worst_absolute = kg_more(tally->worst_absolute, error);
  tally->error_squares += error * task->scale * (error * task->scale);
}

// Adds element `i` of the two arrays, which are parts that begin at element `origin` of the whole.
KG_FUNCTION void kg_take(KgTally* tally, const KgTask* task, KG_GLOBAL const u8* output,
                         KG_GLOBAL const u8* answer, u64 origin, u64 i) {
  const u64 got = task->surveys || task->sees_zeros ? 0 : kg_load(task->of_output, output, i);
  const u64 due = kg_load(task->of_answer, answer, i);
  if (task->surveys) {
    kg_survey(tally, task, due, origin + i);
  } else if (task->of_output.exponent_bits) {
    kg_hold_float(tally, task, kg_value(task->of_output, got), kg_value(task->of_answer, due));
  } else {
    kg_hold_integer(tally, task, got, due);
  }
}

#ifdef KG_KERNEL
// Each block tallies one run of the arrays, and the host merges the blocks in order, so the same
// data always gives the same sums. Bound by memory where f64 is fast.
KG_KERNEL tally(KG_GLOBAL const u8* output, u64 output_at, KG_GLOBAL const u8* answer,
                u64 answer_at, u64 count, KgTask given, KG_GLOBAL KgTally* of_blocks) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL KgTally* const all = (KG_LOCAL KgTally*)pool;
  const KgTask task = given;
  const u64 run = (count / KG_GROUPS / KG_BLOCK + 1) * KG_BLOCK;
  const u64 end = (KG_GROUP + 1) * run < count ? (KG_GROUP + 1) * run : count;
  KgTally own = {0};
  for (u64 i = KG_GROUP * run + KG_THREAD; i < end; i += KG_BLOCK)
    kg_take(&own, &task, output + output_at, answer + answer_at, 0, i);
  all[KG_THREAD] = own;
  for (u32 step = KG_BLOCK / 2; step > 0; step /= 2) {
    KG_BARRIER();
    if (KG_THREAD < step) all[KG_THREAD] = kg_merged(all[KG_THREAD], all[KG_THREAD + step]);
  }
  if (KG_THREAD == 0) of_blocks[KG_GROUP] = all[0];
}
#endif
