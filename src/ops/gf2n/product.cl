// The product of two polynomials of WORDS words that one thread holds.
//
// They are cut into digits of DIGIT words, and every pair of digits takes Karatsuba's trick:
// a_i b_j + a_j b_i is (a_i + a_j)(b_i + b_j) + a_i b_i + a_j b_j. That nearly halves the products,
// for any number of digits. With clmad, longer digits trade products for fewer sums. Without it a
// product costs a hundred sums, so a digit of 2 or 4 words is itself multiplied by halves.

#define DIGITS ((WORDS + DIGIT - 1) / DIGIT)
#define PRODUCT_WORDS (2 * DIGITS * DIGIT)
#define DIAGONAL_WORDS ((DIGITS + 1) * DIGIT)

#if UNROLLED
#define OVER_WORDS KG_UNROLL
#else
#define OVER_WORDS KG_ROLLED
#endif

// Adds the product of two polynomials of `words` words to p.
KG_FUNCTION void add_word_products(u64* p, const u64* x, const u64* y, int words) {
  OVER_WORDS for (int v = 0; v < words; ++v) {
    OVER_WORDS for (int w = 0; w < words; ++w) add_carryless(x[v], y[w], p + v + w, p + v + w + 1);
  }
}

// Defines Karatsuba's product of twice HALF words by three calls of `add_half`.
#define BY_HALVES(name, add_half, HALF)                                      \
  KG_LARGE_FUNCTION void name(u64* p, const u64* x, const u64* y) {          \
    u64 x_sum[HALF], y_sum[HALF], low[2 * HALF] = {0}, high[2 * HALF] = {0}; \
    add_half(low, x, y);                                                     \
    add_half(high, x + HALF, y + HALF);                                      \
    KG_UNROLL for (int w = 0; w < HALF; ++w) {                               \
      const u64 both = low[HALF + w] ^ high[w];                              \
      p[w] ^= low[w];                                                        \
      p[HALF + w] ^= both ^ low[w];                                          \
      p[2 * HALF + w] ^= both ^ high[HALF + w];                              \
      p[3 * HALF + w] ^= high[HALF + w];                                     \
      x_sum[w] = x[w] ^ x[HALF + w];                                         \
      y_sum[w] = y[w] ^ y[HALF + w];                                         \
    }                                                                        \
    add_half(p + HALF, x_sum, y_sum);                                        \
  }
#define add_product_1(p, x, y) add_word_products(p, x, y, 1)
BY_HALVES(add_product_2, add_product_1, 1)
BY_HALVES(add_product_4, add_product_2, 2)

typedef struct {
  u64 words[DIGIT];
} Digit;

typedef struct {
  u64 words[2 * DIGIT];
} DigitProduct;

// Loops around a long digit's product share one copy of it. So do many products by low words,
// whose copies would overflow the instruction cache.
#if UNROLLED ? LOW_WORDS_ONLY && WORDS > 5 : DIGIT > 2
KG_CALLED_FUNCTION
#else
KG_FUNCTION
#endif
DigitProduct plus_product(DigitProduct sum, const Digit x, const Digit y) {
  u64* const p = sum.words;
#if CLMUL || DIGIT == 1
  add_word_products(p, x.words, y.words, DIGIT);
#elif DIGIT == 2
  add_product_2(p, x.words, y.words);
#else
  add_product_4(p, x.words, y.words);
#endif
  return sum;
}

// Adds (a_i + a_j)(b_i + b_j) to p. A digit past the last is zero.
KG_FUNCTION void add_digit_product(u64* p, const u64* a, const u64* b, int i, int j) {
  Digit x, y;
  DigitProduct sum;
  KG_UNROLL for (int w = 0; w < DIGIT; ++w) {
    const int first = i * DIGIT + w, second = j * DIGIT + w;
    x.words[w] = (first < WORDS ? a[first] : 0) ^ (second < WORDS ? a[second] : 0);
    y.words[w] = (first < WORDS ? b[first] : 0) ^ (second < WORDS ? b[second] : 0);
  }
  KG_UNROLL for (int w = 0; w < 2 * DIGIT; ++w) sum.words[w] = p[w];
  sum = plus_product(sum, x, y);
  KG_UNROLL for (int w = 0; w < 2 * DIGIT; ++w) p[w] = sum.words[w];
}

// Adds each a_i b_i to the DIAGONAL_WORDS words of `diagonal`, from digit i on.
KG_FUNCTION void add_diagonal(u64* diagonal, const u64* a, const u64* b) {
  OVER_WORDS for (int i = 0; i < DIGITS; ++i) {
    add_digit_product(diagonal + i * DIGIT, a, b, i, DIGITS);
  }
}

// Each a_i b_i belongs in DIGITS columns from the i-th on, so running sums place them all.
KG_FUNCTION void place_diagonal(u64* p, const u64* diagonal) {
  u64 rising[DIGIT] = {0}, falling[DIGIT] = {0};
  OVER_WORDS for (int i = 0; i < DIGITS; ++i) {
    KG_UNROLL for (int w = 0; w < DIGIT; ++w) {
      p[i * DIGIT + w] ^= rising[w] ^= diagonal[i * DIGIT + w];
      p[(2 * DIGITS - 1 - i) * DIGIT + w] ^= falling[w] ^= diagonal[(DIGITS - i) * DIGIT + w];
    }
  }
}

KG_FUNCTION void add_pairs(u64* p, const u64* a, const u64* b) {
  OVER_WORDS for (int i = 0; i < DIGITS; ++i) {
    OVER_WORDS for (int j = i + 1; j < DIGITS; ++j)
        add_digit_product(p + (i + j) * DIGIT, a, b, i, j);
  }
}

// Adds a * b to the PRODUCT_WORDS words of p.
KG_FUNCTION void add_product(u64* p, const u64* a, const u64* b) {
  u64 diagonal[DIAGONAL_WORDS] = {0};
#if WORDS <= 16
  add_diagonal(diagonal, a, b);
  place_diagonal(p, diagonal);
  add_pairs(p, a, b);
#else
  // In this order each digit of a and b gives up its registers as the sums come to need them.
  OVER_WORDS for (int i = 0; i < DIGITS; ++i) {
    OVER_WORDS for (int j = i + 1; j < DIGITS; ++j)
        add_digit_product(p + (i + j) * DIGIT, a, b, i, j);
    add_digit_product(diagonal + i * DIGIT, a, b, i, DIGITS);
  }
  place_diagonal(p, diagonal);
#endif
}
