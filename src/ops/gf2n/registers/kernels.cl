// The operations on elements that fit in a thread's registers. With clmad, one product or square is
// bound by memory; the others are bound by their products.

#if defined(KG_ENTRY_gf_dot)

// Each thread stores the sum of its products, as one whole value.
KG_KERNEL gf_dot(VALUE_PARAMETERS) {
  Value sum = {{0}};
  KG_ACROSS_GRID(u64, i, values_in(count)) {
    const Value y = single ? broadcast(b + b_at) : load_or(b + b_at, i, count, 0);
    sum = add(sum, multiply(load_or(a + a_at, i, count, 0), y, &modulus));
  }
  ((KG_GLOBAL Value*)(out + out_at))[KG_GROUP * KG_BLOCK + KG_THREAD] = sum;
}

#elif defined(KG_ENTRY_gf_invert_batch)

// Montgomery's trick: a thread inverts the product of BATCH values, and takes each one's inverse
// out of that. A zero among them makes all their results zero.
KG_KERNEL gf_invert_batch(VALUE_PARAMETERS) {
  const u64 span = (u64)KG_BLOCK * BATCH;
  for (u64 first = KG_GROUP * span + KG_THREAD; first < values_in(count);
       first += KG_GROUPS * span) {
    Value products[BATCH];
    KG_UNROLL_ON_GPU for (int i = 0; i < BATCH; ++i) {
      const Value x = load_or(a + a_at, first + i * KG_BLOCK, count, modulus.one);
      products[i] = i == 0 ? x : multiply(products[i - 1], x, &modulus);
    }
    Value inverse = inverse_by_power(products[BATCH - 1], &modulus);
    if (has_a_zero(inverse)) *failed = 1;
    KG_UNROLL_ON_GPU for (int i = BATCH - 1; i > 0; --i) {
      const Value x = load_or(a + a_at, first + i * KG_BLOCK, count, modulus.one);
      store(out + out_at, first + i * KG_BLOCK, count,
            multiply(inverse, products[i - 1], &modulus));
      inverse = multiply(inverse, x, &modulus);
    }
    store(out + out_at, first, count, inverse);
  }
}

#else

#if defined(KG_ENTRY_gf_invert_power) || defined(KG_ENTRY_gf_invert_euclid)
#define INVERTS 1
#else
#define INVERTS 0
#endif

// What a value's result is stored as.
#ifdef KG_ENTRY_gf_multiply_add
#define STORED(result, i) add(result, load(out, i))
#else
#define STORED(result, i) result
#endif

// A product of a few instructions is worth unrolling.
#if KG_GPU && CLMUL && WORDS <= 2
#define OVER_STEPS _Pragma("unroll 4")
#else
#define OVER_STEPS KG_ROLLED
#endif

// One value's result. Unless it is BINARY, y is x.
KG_FUNCTION Value apply(Value x, Value y, KG_GLOBAL const u8* b, KG_GLOBAL u32* failed, u64 steps,
                        u64 bits, const Modulus* modulus) {
#if defined(KG_ENTRY_gf_add)
  y = add(x, y);
#elif defined(KG_ENTRY_gf_multiply) || defined(KG_ENTRY_gf_multiply_add)
  y = multiply(x, y, modulus);
#elif defined(KG_ENTRY_gf_square)
  y = square(x, modulus);
#elif defined(KG_ENTRY_gf_chain)
  OVER_STEPS for (u32 left = steps; left != 0; --left) x = multiply(x, y, modulus);
  y = x;
#elif defined(KG_ENTRY_gf_power)
  // y is the power so far, and `bits` has the exponent's next `steps` bits.
  KG_ROLLED for (int i = (int)steps - 1; i >= 0; --i) {
    y = square(y, modulus);
    if ((bits >> i & 1) != 0) y = multiply(y, x, modulus);
  }
#elif defined(KG_ENTRY_gf_evaluate)
  // Horner's rule on the `steps` + 1 coefficients in b.
  y = broadcast(b + steps * ELEMENT_BYTES);
  OVER_STEPS while (steps-- != 0) y =
      add(broadcast(b + steps * ELEMENT_BYTES), multiply(y, x, modulus));
#elif defined(KG_ENTRY_gf_invert_power)
  y = inverse_by_power(x, modulus);
#else
  y = repeat(0);
  KG_ROLLED for (int lane = 0; lane < LANES; ++lane) {
    const Element inverse = inverse_by_euclid(lane_of(&x, lane), modulus);
    set_lane(&y, lane, &inverse);
  }
#endif
  if (INVERTS && has_a_zero(y)) *failed = 1;
  return y;
}

#if defined(KG_ENTRY_gf_multiply) && KG_POOL_BYTES != 0 && KG_PTX && WORDS > 16 && !SPARSE
#define PARKS_LOW_HALF
// Barrett's two products need all the registers, so meanwhile the low half waits in the tile.
KG_FUNCTION Value multiply_in_tile(KG_LOCAL KgPair* tile, const Value y, const Modulus* modulus) {
  Value value = own_value(tile);
  Product p = product_of(lane_of(&value, 0), lane_of(&y, 0));
  KG_UNROLL for (int i = 0; i < WORDS; ++i) {
    value.words[i] = p.words[i] & LOW_BITS(i + 1 < WORDS ? 64 : N - 64 * i);
    p.words[i] ^= value.words[i];
  }
  set_own_value(tile, value);
  asm volatile("" ::: "memory");
  const Element rest = reduce(p, modulus);
  value = own_value(tile);
  KG_UNROLL for (int i = 0; i < WORDS; ++i) value.words[i] ^= rest.words[i];
  return value;
}
#endif

KG_KERNEL KG_ENTRY(VALUE_PARAMETERS) {
  a += a_at;
  b += b_at;
  out += out_at;
#if KG_POOL_BYTES == 0
  KG_ACROSS_GRID(u64, i, values_in(count)) {
    const Value x = INVERTS ? load_or(a, i, count, modulus.one) : load(a, i);
    const Value y = !BINARY ? x : single ? broadcast(b) : load(b, i);
    store(out, i, count, STORED(apply(x, y, b, failed, steps, bits, &modulus), i));
  }
#else
  KG_LOCAL_POOL(pool);
  KG_LOCAL KgPair* const a_tile = (KG_LOCAL KgPair*)pool;
  KG_LOCAL KgPair* const b_tile = a_tile + (BINARY ? TILE_PAIRS : 0);
  for (u64 first = (u64)KG_GROUP * KG_BLOCK; first < count; first += (u64)KG_GROUPS * KG_BLOCK) {
    const u32 values = count - first < KG_BLOCK ? count - first : KG_BLOCK;
    fetch_tile(a_tile, a + first * VALUE_BYTES, values);
    if (BINARY && !single) fetch_tile(b_tile, b + first * VALUE_BYTES, values);
    kg_finish_fetches();
    KG_GLOBAL_BARRIER();
    if (KG_THREAD < values) {
      const Value y = BINARY && single ? broadcast(b) : own_value(b_tile);
#ifdef PARKS_LOW_HALF
      const Value result = multiply_in_tile(a_tile, y, &modulus);
#else
      const Value result = apply(own_value(a_tile), y, b, failed, steps, bits, &modulus);
#endif
      set_own_value(a_tile, STORED(result, first + KG_THREAD));
    }
    KG_BARRIER();
    store_tile(a_tile, out + first * VALUE_BYTES, values);
    KG_BARRIER();
  }
#endif
}

#endif
