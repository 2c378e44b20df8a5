// Inverses by the division steps of host/euclid.cpp, a block to each element. One thread works out
// 63 steps from the top words, and then all share applying them. It is quadratic in the degree.
//
// f and g take the lowest `lead` words of two long polynomials, and their multiples of the element
// the rest. The steps keep f and g within degree + 1 bits, so one product moves both parts.

// `jump` has the matrix of the steps, by columns, and then delta.
KG_FUNCTION void take_steps(u64 f_top, u64 g_top, u32 steps, KG_LOCAL u64* jump) {
  u64 f[3] = {f_top, 1, 0}, g[3] = {g_top, 0, 1};
  int delta = jump[4];
  for (u32 step = 0; step < steps; ++step) {
    const u64 clears = -(g[0] >> 63), swaps = delta > 0 ? clears : 0;
    delta = (swaps != 0 ? -delta : delta) + 1;
    KG_UNROLL for (int i = 0; i < 3; ++i) {
      const u64 cleared = g[i] ^ (f[i] & clears);
      f[i] ^= cleared & swaps;
      g[i] = cleared << 1;
    }
  }
  jump[0] = f[1];
  jump[1] = g[1];
  jump[2] = f[2];
  jump[3] = g[2];
  jump[4] = delta;
}

KG_KERNEL gf_long_euclid(ROWS(a), ROWS(modulus), ROWS(room), ROWS(out), KG_GLOBAL u32* failed,
                         u32 count, u32 degree) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL u64* const jump = (KG_LOCAL u64*)pool;
  const u32 lead = degree / 64 + 1, size = room_step / 4;
  for (u32 row = KG_GROUP; row < count; row += KG_GROUPS) {
    KG_GLOBAL u64* now = ROW(room, KG_GROUP);  // f's words, then g's
    KG_GLOBAL u64* next = now + 2 * size;
    for (u32 w = KG_THREAD; w < size; w += KG_BLOCK) {
      const u64 times_x = w == 0 ? ROW(a, row)[0] << 1 : bits_at(ROW(a, row), degree, 64 * w - 1);
      if (w == 0) jump[4] = 1;  // After the barrier, PoCL 3.1 gets this wrong.
      now[w] = w < lead ? ROW(modulus, 0)[w] : 0;
      now[size + w] = w == lead ? 1 : times_x;
      next[w] = next[size + w] = 0;
    }
    KG_GLOBAL_BARRIER();

    for (u32 done = 0; done < 2 * degree - 1; done += 63) {
      const u32 steps = 2 * degree - 1 - done < 63 ? 2 * degree - 1 - done : 63;
      if (KG_THREAD == 0) {
        take_steps(bits_at(now, degree + 1, degree - 63),
                   bits_at(now + size, degree + 1, degree - 63), steps, jump);
      }
      KG_BARRIER();
      // The multiples grow by a bit at each step.
      for (u32 w = KG_THREAD; w <= lead + (done + steps) / 64; w += KG_BLOCK) {
        u64 new_f = 0, new_g = 0, unused = 0;
        KG_UNROLL for (int i = 0; i < 2; ++i) {
          const u64 word = now[i * size + w], below = w == 0 ? 0 : now[i * size + w - 1];
          add_carryless(word, jump[2 * i], &new_f, &unused);
          add_carryless(word, jump[2 * i + 1], &new_g, &unused);
          add_carryless(below, jump[2 * i], &unused, &new_f);
          add_carryless(below, jump[2 * i + 1], &unused, &new_g);
        }
        next[w] = new_f;
        next[size + w] = new_g;
      }
      KG_GLOBAL_BARRIER();
      KG_GLOBAL u64* const stale = now;
      now = next;
      next = stale;
    }

    KG_GLOBAL u64* const inverse = ROW(out, row);
    for (u32 w = KG_THREAD; w < out_step; w += KG_BLOCK) {
      inverse[w] = jump[4] == 0 ? bits_at(now + lead, 2 * degree - 1, degree - 1 + 64 * w) : 0;
    }
    if (jump[4] != 0) *failed = 1;
    KG_GLOBAL_BARRIER();
  }
}
