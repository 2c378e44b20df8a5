// A team of threads to each product, and as many teams as fit in a block. Bound by its products.
//
// The factors lie in shared memory in slices of WORDS words, as many as the team has threads.
// Thread t multiplies each slice s of a by slice t - s of b. That sums to slice t of the product
// until the index wraps, and to slice t + team after, so every thread does the same work.

#define SLOT_WORDS (WORDS + 2)  // The padding keeps the banks apart.

typedef struct __attribute__((aligned(16))) {
  u64 words[WORDS];
} Slice;

KG_LARGE_FUNCTION void add_slice_product(u64* sum, const Slice a, const Slice b) {
  add_product(sum, a.words, b.words);
}

KG_KERNEL gf_team_product(ROWS(a), ROWS(b), ROWS(out), u32 count, u32 words) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL u64* const lower = (KG_LOCAL u64*)pool;            // a, then the product's lower half
  KG_LOCAL u64* const upper = lower + KG_BLOCK * SLOT_WORDS;  // b, then its upper half
  const u32 team = (words + WORDS - 1) / WORDS, teams = KG_BLOCK / team;
  const u32 t = KG_THREAD % team, base = (KG_THREAD - t) * SLOT_WORDS;
  const u32 own = KG_THREAD * SLOT_WORDS;

  for (u32 first = KG_GROUP * teams; first < count; first += KG_GROUPS * teams) {
    const u32 row = first + KG_THREAD / team;
    const bool present = KG_THREAD < teams * team && row < count;
    if (present) {
      KG_UNROLL_ON_GPU for (u32 pass = 0; pass < WORDS; ++pass) {
        const u32 w = pass * team + t, at = base + w + w / WORDS * 2;
        lower[at] = w < words ? ROW(a, row)[w] : 0;
        upper[at] = w < words ? ROW(b, row)[w] : 0;
      }
    }
    KG_BARRIER();

    u64 sum[2 * WORDS] = {0}, before_wrap[2 * WORDS] = {0};
    KG_ROLLED for (u32 s = 0; present && s < team; ++s) {
      const u32 other = s <= t ? t - s : t + team - s;
      add_slice_product(sum, *(KG_LOCAL Slice*)(lower + base + s * SLOT_WORDS),
                        *(KG_LOCAL Slice*)(upper + base + other * SLOT_WORDS));
      if (s == t) {
        KG_UNROLL for (int w = 0; w < 2 * WORDS; ++w) before_wrap[w] = sum[w];
      }
    }
    KG_BARRIER();

    // Each sum is two slices long, so its second half goes to the next thread's slot.
    KG_UNROLL for (int w = 0; w < WORDS; ++w) {
      lower[own + w] = before_wrap[w];
      upper[own + w] = before_wrap[w] ^ sum[w];
    }
    KG_BARRIER();
    if (present) {
      KG_LOCAL u64* const next = t + 1 < team ? lower + own + SLOT_WORDS : upper + base;
      KG_UNROLL for (int w = WORDS; w < 2 * WORDS; ++w) {
        next[w - WORDS] ^= before_wrap[w];
        if (t + 1 < team) upper[own + SLOT_WORDS + w - WORDS] ^= before_wrap[w] ^ sum[w];
      }
    }
    KG_BARRIER();
    for (u32 w = t; present && w < 2 * words; w += team) {
      const u32 v = w < team * WORDS ? w : w - team * WORDS;
      ROW(out, row)[w] = (v == w ? lower : upper)[base + v + v / WORDS * 2];
    }
    KG_BARRIER();
  }
}
