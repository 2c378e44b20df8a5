// What a thread holds: one element of more than 64 bits, or as many shorter ones as fill 16 bytes.

#define LANES (ELEMENT_BYTES <= 8 ? 16 / ELEMENT_BYTES : 1)
#define LANE_BITS (ELEMENT_BYTES <= 8 ? 8 * ELEMENT_BYTES : 64)
#define VALUE_WORDS (WORDS == 1 ? 2 : WORDS)
#define VALUE_BYTES (8 * VALUE_WORDS)
#define LOW_BITS(count) (~(u64)0 >> (64 - (count)))

// An aligned value is loaded 16 bytes at a time.
typedef struct __attribute__((aligned(VALUE_WORDS % 2 == 0 ? 16 : 8))) {
  u64 words[VALUE_WORDS];
} Value;

typedef struct {
  u64 words[WORDS];
} Element;

KG_FUNCTION Element lane_of(const Value* value, int lane) {
  Element element;
  KG_UNROLL for (int i = 0; i < WORDS; ++i) {
    element.words[i] =
        value->words[lane * LANE_BITS / 64 + i] >> lane * LANE_BITS % 64 & LOW_BITS(LANE_BITS);
  }
  return element;
}

// The lane is still zero.
KG_FUNCTION void set_lane(Value* value, int lane, const Element* element) {
  KG_UNROLL for (int i = 0; i < WORDS; ++i) {
    value->words[lane * LANE_BITS / 64 + i] |= element->words[i] << lane * LANE_BITS % 64;
  }
}

KG_FUNCTION Value add(Value a, const Value b) {
  KG_UNROLL for (int i = 0; i < VALUE_WORDS; ++i) a.words[i] ^= b.words[i];
  return a;
}

// The same element of one word in every lane.
KG_FUNCTION Value repeat(u64 word) {
  Value value = {{word * (~(u64)0 / LOW_BITS(LANE_BITS))}};
  if (LANES > 1) value.words[1] = value.words[0];
  return value;
}

KG_FUNCTION Value broadcast(KG_GLOBAL const u8* element) {
  if (ELEMENT_BYTES == 1) return repeat(*element);
  if (ELEMENT_BYTES == 2) return repeat(*(KG_GLOBAL const unsigned short*)element);
  if (ELEMENT_BYTES == 4) return repeat(*(KG_GLOBAL const u32*)element);
  if (ELEMENT_BYTES == 8) return repeat(*(KG_GLOBAL const u64*)element);
  return *(KG_GLOBAL const Value*)element;
}

KG_FUNCTION u64 values_in(u64 count) { return (count + LANES - 1) / LANES; }

// Value i of an array of `count` elements. Lanes past its end hold anything.
KG_FUNCTION Value load(KG_GLOBAL const u8* array, u64 i) {
  return ((KG_GLOBAL const Value*)array)[i];
}

// Here they hold `filler`, and the whole value may lie past the end.
KG_FUNCTION Value load_or(KG_GLOBAL const u8* array, u64 i, u64 count, u64 filler) {
  if (i < count / LANES) return load(array, i);
  Value value = repeat(filler);
  if (LANES == 1 || i > count / LANES || count % LANES == 0) return value;
  const Value last = load(array, i);
  KG_UNROLL for (int w = 0; w < 2; ++w) {
    const int bits = (int)(count % LANES) * LANE_BITS - 64 * w;
    const u64 kept = bits <= 0 ? 0 : bits >= 64 ? ~(u64)0 : LOW_BITS(bits);
    value.words[w] = (last.words[w] & kept) | (value.words[w] & ~kept);
  }
  return value;
}

KG_FUNCTION void store(KG_GLOBAL u8* array, u64 i, u64 count, const Value value) {
  if (i < count / LANES) {
    ((KG_GLOBAL Value*)array)[i] = value;
  } else if (LANES > 1 && i == count / LANES) {
    KG_ROLLED for (u32 at = 0; at < count % LANES * ELEMENT_BYTES; ++at) {
      array[16 * i + at] = (at < 8 ? value.words[0] : value.words[1]) >> at % 8 * 8;
    }
  }
}

KG_FUNCTION bool has_a_zero(const Value value) {
  bool found = false;
  KG_UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const Element element = lane_of(&value, lane);
    u64 any = 0;
    KG_UNROLL for (int i = 0; i < WORDS; ++i) any |= element.words[i];
    found |= any == 0;
  }
  return found;
}

// What is known only at launch. A sparse modulus is compiled in, and uses only `one`.
typedef struct {
  u64 one;  // It keeps a factor from folding to 1.
  u64 tail[WORDS];
  u64 reciprocal[WORDS];
} Modulus;

// All the kernels on values take these. BINARY says that an operation has an element of b for each
// of a, or one for all if `single`.
#define VALUE_PARAMETERS                                                                           \
  KG_GLOBAL const u8 *a, u64 a_at, KG_GLOBAL const u8 *b, u64 b_at, KG_GLOBAL u8 *out, u64 out_at, \
      KG_GLOBAL u32 *failed, u64 count, u32 single, u64 steps, u64 bits, const Modulus modulus
