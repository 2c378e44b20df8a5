// Reads a buffer and keeps nothing of it, which leaves a cache full of lines that need no writing
// back.

KG_KERNEL read_through(KG_GLOBAL u8* all, u64 at, u64 bytes) {
  KG_GLOBAL KgPair* const pairs = (KG_GLOBAL KgPair*)(all + at);
  u64 differences = 0;
  KG_ACROSS_GRID(u64, i, bytes / 16) differences |= pairs[i].low ^ pairs[i].high;
  // All its bytes are alike, but the compiler does not know.
  if (differences != 0) pairs[0].low = differences;
}
