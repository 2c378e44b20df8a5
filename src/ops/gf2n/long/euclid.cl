// Inverses by the division steps of host/euclid.cpp, a block to each element. Every thread works
// out 63 steps from the top words, and then they share applying them. It is quadratic in the
// degree.
//
// f and g take the lowest `lead` words of two long polynomials, and their multiples of the element
// the rest. The steps keep f and g within degree + 1 bits, so one product moves both parts.

KG_KERNEL gf_long_euclid(ROWS(a), ROWS(modulus), ROWS(room), ROWS(out), KG_GLOBAL u32* failed,
                         u32 count, u32 degree) {
  const u32 lead = degree / 64 + 1, size = room_step / 4;
  for (u32 row = KG_GROUP; row < count; row += KG_GROUPS) {
    KG_GLOBAL u64* now = ROW(room, KG_GROUP);  // f's words, then g's
    KG_GLOBAL u64* next = now + 2 * size;
    for (u32 w = KG_THREAD; w < size; w += KG_BLOCK) {
      const u64 times_x = w == 0 ? ROW(a, row)[0] << 1 : bits_at(ROW(a, row), degree, 64 * w - 1);
      now[w] = w < lead ? ROW(modulus, 0)[w] : 0;
      now[size + w] = w == lead ? 1 : times_x;
      next[w] = next[size + w] = 0;
    }
    KG_GLOBAL_BARRIER();

    int delta = 1;
    for (u32 done = 0; done < 2 * degree - 1; done += 63) {
      const u32 steps = 2 * degree - 1 - done < 63 ? 2 * degree - 1 - done : 63;
      u64 f[3] = {bits_at(now, degree + 1, degree - 63), 1, 0};
      u64 g[3] = {bits_at(now + size, degree + 1, degree - 63), 0, 1};
      for (u32 step = 0; step < steps; ++step) {
        const u64 clears = -(g[0] >> 63), swaps = delta > 0 ? clears : 0;
        delta = (swaps != 0 ? -delta : delta) + 1;
        KG_UNROLL for (int i = 0; i < 3; ++i) {
          const u64 cleared = g[i] ^ (f[i] & clears);
          f[i] ^= cleared & swaps;
          g[i] = cleared << 1;
        }
      }
      // The multiples grow by a bit at each step.
      for (u32 w = KG_THREAD; w <= lead + (done + steps) / 64; w += KG_BLOCK) {
        u64 new_f = 0, new_g = 0, unused = 0;
        KG_UNROLL for (int i = 0; i < 2; ++i) {
          const u64 word = now[i * size + w], below = w == 0 ? 0 : now[i * size + w - 1];
          add_carryless(word, f[i + 1], &new_f, &unused);
          add_carryless(word, g[i + 1], &new_g, &unused);
          add_carryless(below, f[i + 1], &unused, &new_f);
          add_carryless(below, g[i + 1], &unused, &new_g);
        }
        next[w] = new_f;
        next[size + w] = new_g;
      }
      KG_GLOBAL_BARRIER();
      KG_GLOBAL u64* const stale = now;
      now = next;
      next = stale;
    }

    for (u32 w = KG_THREAD; w < out_step; w += KG_BLOCK) {
      ROW(out, row)[w] = delta == 0 ? bits_at(now + lead, 2 * degree - 1, degree - 1 + 64 * w) : 0;
    }
    if (delta != 0) *failed = 1;
    KG_GLOBAL_BARRIER();
  }
}
