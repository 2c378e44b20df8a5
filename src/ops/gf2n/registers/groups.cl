// Montgomery's trick in two launches, for elements too long to keep many in registers. A thread has
// a group of GROUP elements, one in each of its block's tiles. The first launch stores each group's
// product. Once those are inverted, into b, the second takes each element's inverse out of that.
// Bound by memory: an element is read twice and written once.

// How many of the `count` elements lie in the tile that starts at `first`.
KG_FUNCTION u32 values_from(u64 first, u64 count) {
  return first >= count ? 0 : count - first < KG_BLOCK ? count - first : KG_BLOCK;
}

#define TILE(k) ((KG_LOCAL KgPair*)pool + (k) * TILE_PAIRS)

KG_KERNEL KG_ENTRY(VALUE_PARAMETERS) {
  KG_LOCAL_POOL(pool);
  const u64 span = KG_BLOCK * GROUP;
  for (u64 first = KG_GROUP * span; first < count; first += KG_GROUPS * span) {
    u32 members = 0;
    KG_ROLLED for (u32 k = 0; k < GROUP; ++k) {
      const u32 values = values_from(first + k * KG_BLOCK, count);
      fetch_tile(TILE(k), a + a_at + (first + k * KG_BLOCK) * VALUE_BYTES, values);
      members += KG_THREAD < values;
    }
    kg_finish_fetches();
    KG_BARRIER();
    if (members != 0) {
      Value running = own_value(TILE(0));
#ifdef KG_ENTRY_gf_group_products
      KG_ROLLED for (u32 k = 1; k < members; ++k) running =
          multiply(running, own_value(TILE(k)), &modulus);
#else
      // Each tile gives way to the products up to it, so its elements are read again, from L2.
      KG_ROLLED for (u32 k = 1; k + 1 < members; ++k) {
        running = multiply(running, own_value(TILE(k)), &modulus);
        set_own_value(TILE(k), running);
      }
      running = load(b + b_at, first / GROUP + KG_THREAD);
      KG_ROLLED for (u32 k = members - 1; k > 0; --k) {
        const Value x = load(a + a_at, first + k * KG_BLOCK + KG_THREAD);
        set_own_value(TILE(k), multiply(running, own_value(TILE(k - 1)), &modulus));
        running = multiply(running, x, &modulus);
      }
#endif
      set_own_value(TILE(0), running);
    }
    KG_BARRIER();
#ifdef KG_ENTRY_gf_group_products
    store_tile(TILE(0), out + out_at + first / GROUP * VALUE_BYTES, values_from(first, count));
#else
    KG_ROLLED for (u32 k = 0; k < GROUP; ++k) {
      store_tile(TILE(k), out + out_at + (first + k * KG_BLOCK) * VALUE_BYTES,
                 values_from(first + k * KG_BLOCK, count));
    }
#endif
    KG_BARRIER();
  }
}
