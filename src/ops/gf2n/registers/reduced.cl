// Elements of whole words: a product, then Barrett's reduction. With p = high x^N + low, the
// quotient is q = high + high * reciprocal / x^N, and the remainder is low + q * tail.
//
// A sparse modulus x^N + x^TAP_0 + x^TAP_1 + x^TAP_2 + 1 has its tail for a reciprocal, so both
// products are a few shifts. A tap of 0 is absent.

KG_FUNCTION u32 limb(const u64* p, int bits, int i) {
  return i < 0 || 32 * i >= bits ? 0 : (u32)(p[i >> 1] >> 32 * (i & 1));
}

// 64 bits from bit `at` on, which may be negative, of a polynomial that has `bits`.
KG_FUNCTION u64 bits_at(const u64* p, int bits, int at) {
  if (at >= bits) return 0;
  const int i = at >> 5;
  return (u64)kg_funnel(limb(p, bits, i + 1), limb(p, bits, i + 2), at & 31) << 32 |
         kg_funnel(limb(p, bits, i), limb(p, bits, i + 1), at & 31);
}

// Five copies of a long product would take too long to compile.
#if !KG_GPU || (!SPARSE && WORDS > 8 && \
                !(CLMUL && (defined(KG_ENTRY_gf_multiply) || defined(KG_ENTRY_gf_square))))
#define PRODUCT_FUNCTION KG_CALLED_FUNCTION
#else
#define PRODUCT_FUNCTION KG_FUNCTION
#endif

typedef struct {
  u64 words[PRODUCT_WORDS];
} Product;

PRODUCT_FUNCTION Product product_of(const Element a, const Element b) {
  Product p = {{0}};
#if N <= 32 && !CLMUL
  p.words[0] = carryless_32(a.words[0], b.words[0]);
#else
  add_product(p.words, a.words, b.words);
#endif
  return p;
}

KG_FUNCTION Element element_at(const u64* p, int bits, int at) {
  Element element;
  KG_UNROLL for (int i = 0; i < WORDS; ++i) element.words[i] = bits_at(p, bits, at + 64 * i);
  return element;
}

KG_FUNCTION void add_shifted(Element* sum, const u64* p, int bits, int at) {
  KG_UNROLL for (int i = 0; i < WORDS; ++i) sum->words[i] ^= bits_at(p, bits, at + 64 * i);
}

KG_LARGE_FUNCTION Element reduce(Product p, const Modulus* modulus) {
#if CLMUL && N <= 32
  // Here the reciprocal is x^64 / modulus, so the quotient is a product's high word.
  u64 unused = 0, quotient = 0;
  add_carryless(p.words[0], modulus->reciprocal[0], &unused, &quotient);
  add_carryless(quotient, modulus->tail[0] | (u64)1 << N, p.words, &unused);
  const Element remainder = {{(u32)p.words[0]}};
  return remainder;
#else
  Element quotient = element_at(p.words, 2 * N - 1, N);
  Element remainder = element_at(p.words, N, 0);
#if SPARSE
  const int taps[] = {TAP_0, TAP_1, TAP_2};
  KG_UNROLL for (int t = 0; t < 3; ++t) add_shifted(&quotient, p.words, 2 * N - 1, 2 * N - taps[t]);
#if FOLD_BY_PRODUCT
  const u64 tail = (u64)1 << TAP_0 | (u64)1 << TAP_1 | (u64)1 << TAP_2 | 1;
  KG_UNROLL for (int i = 0; i < WORDS; ++i) {
#ifdef KG_ENTRY_gf_chain
    // Nothing else runs on the logic pipe there, so it takes the few bits that spill over.
    u64 unused = 0;
    add_carryless(quotient.words[i], tail, p.words + i, &unused);
    KG_UNROLL for (int t = 0; t < 3; ++t) {
      p.words[i + 1] ^= bits_at(quotient.words + i, 64, 64 - taps[t]);
    }
#else
    add_carryless(quotient.words[i], tail, p.words + i, p.words + i + 1);
#endif
  }
  remainder = element_at(p.words, N, 0);
#else
  add_shifted(&remainder, quotient.words, N, 0);
  KG_UNROLL for (int t = 0; t < 3; ++t) {
    if (taps[t] != 0) add_shifted(&remainder, quotient.words, N, -taps[t]);
  }
#endif
#else
  const Product excess = product_of(quotient, element_at(modulus->reciprocal, N, 0));
  add_shifted(&quotient, excess.words, 2 * N - 1, N);
  const Product multiple = product_of(quotient, element_at(modulus->tail, N, 0));
  add_shifted(&remainder, multiple.words, N, 0);
#endif
  remainder.words[WORDS - 1] &= LOW_BITS(N - 64 * (WORDS - 1));
  return remainder;
#endif
}

KG_FUNCTION Value multiply(const Value a, const Value b, const Modulus* modulus) {
  Value result = {{0}};
  KG_UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    const Element element = reduce(product_of(lane_of(&a, lane), lane_of(&b, lane)), modulus);
    set_lane(&result, lane, &element);
  }
  return result;
}

KG_FUNCTION Value square(const Value a, const Modulus* modulus) {
  Value result = {{0}};
  KG_UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    Element element = lane_of(&a, lane);
    Product p = {{0}};
    OVER_WORDS for (int i = 0; i < WORDS; ++i) {
      const KgPair spread = carryless_square(element.words[i]);
      p.words[2 * i] = spread.low;
      p.words[2 * i + 1] = spread.high;
    }
    element = reduce(p, modulus);
    set_lane(&result, lane, &element);
  }
  return result;
}
