// The reduction of a long product by a sparse modulus, one word at a time, as registers/reduced.cl
// does it. The file before this one defines `Product`, whose field `first` is the number of a bit,
// and `product_bits`, which gives 64 bits from `at` bits past that one.

// Whether `first` lies below a bit. In this form the compiler sees that it is below none up to 0.
KG_FUNCTION bool starts_below(const Product* p, int bit) { return bit > 0 && p->first < (u32)bit; }

KG_FUNCTION u64 quotient_bits(const Product* p, int at) {
  const int taps[] = {TAP_0, TAP_1, TAP_2};
  u64 bits = product_bits(p, N + at);
  KG_UNROLL for (int t = 0; t < 3; ++t) {
    if (taps[t] != 0 && starts_below(p, taps[t] - at))
      bits ^= product_bits(p, 2 * N - taps[t] + at);
  }
  if (!starts_below(p, -at)) return bits;
  const u32 absent = -at - p->first;
  return absent < 64 ? bits >> absent << absent : 0;
}

KG_FUNCTION u64 reduced_bits(const Product* p, int at) {
  const int taps[] = {TAP_0, TAP_1, TAP_2};
  u64 bits = product_bits(p, at) ^ quotient_bits(p, at);
  KG_UNROLL for (int t = 0; t < 3; ++t) {
    if (taps[t] != 0) bits ^= quotient_bits(p, at - taps[t]);
  }
  return N % 64 == 0 ? bits : below_degree(bits, (p->first + at) / 64, N);
}
