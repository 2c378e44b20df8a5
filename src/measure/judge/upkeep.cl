// Small jobs between the launches of a judged kernel. None of them needs f64.

// Sets the flag if two runs of bytes differ. The host does the counting, in that rare case. Each
// block takes one run, which suits a processor too. Bound by memory.
KG_KERNEL differ(KG_GLOBAL const u8* first, u64 first_at, KG_GLOBAL const u8* second, u64 second_at,
                 u64 bytes, KG_GLOBAL u32* flag) {
  KG_GLOBAL const u8* const a = first + first_at;
  KG_GLOBAL const u8* const b = second + second_at;
  const u64 pairs = (first_at | second_at) % 16 == 0 ? bytes / 16 : 0;
  const u64 run = (pairs / KG_GROUPS / KG_BLOCK + 1) * KG_BLOCK;
  const u64 end = (KG_GROUP + 1) * run < pairs ? (KG_GROUP + 1) * run : pairs;
  u64 differences = 0;
  for (u64 i = KG_GROUP * run + KG_THREAD; i < end; i += KG_BLOCK) {
    const KgPair x = ((KG_GLOBAL const KgPair*)a)[i], y = ((KG_GLOBAL const KgPair*)b)[i];
    differences |= (x.low ^ y.low) | (x.high ^ y.high);
  }
  KG_ACROSS_GRID(u64, i, bytes - 16 * pairs) differences |= a[16 * pairs + i] ^ b[16 * pairs + i];
  if (differences != 0) *flag = 1;
}

// Overwrites shared memory, which otherwise keeps what the last launch left there.
KG_KERNEL scrub(u32 junk) {
  KG_LOCAL_POOL(pool);
  KG_LOCAL volatile u32* const words = pool;
  for (u32 i = KG_THREAD; i < KG_POOL_BYTES / 4; i += KG_BLOCK) words[i] = junk;
}
