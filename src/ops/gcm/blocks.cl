// Loads and stores the blocks of a stretch, of which neighbouring members of a team have
// neighbouring ones. A block lies `at` bytes into a stretch of `size`. ALIGNED says that all
// stretches start on multiples of 16.

#define MEMBER (KG_THREAD % TEAM)

#if KG_PTX
// Another member's word. The whole team must call it.
KG_FUNCTION u32 word_of_member(u32 word, u32 member) {
  const u32 team = (~0u >> (32 - TEAM)) << (KG_LANE - MEMBER);
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;"
               : "+r"(word)
               : "r"(KG_LANE - MEMBER + member), "r"(TEAM == 32 ? ~0u : team));
  return word;
}
#endif

// A block that the end cuts short is padded with zeros.
KG_FUNCTION Quad padded(Quad block, u32 at, u32 size) {
  if (at + 16 <= size) return block;
  KG_UNROLL for (u32 w = 0; w < 4; ++w) {
    const int kept = (int)(size - at - 4 * w);
    if (kept < 4) block.words[w] &= kept <= 0 ? 0 : ~(~0u << 8 * kept);
  }
  return block;
}

// The bytes past the end have no meaning.
KG_FUNCTION Quad load_block(KG_GLOBAL const u8* in, u64 start, u32 at, u32 size) {
  const Quad zero = {{0}};
  if (at >= size) return zero;
  KG_GLOBAL const Quad* const first = (KG_GLOBAL const Quad*)in + (start + at) / 16;
  if (ALIGNED && (KG_PTX != 0 || at + 16 <= size)) return *first;
  // NVIDIA's GPUs allow a read of bytes that another thread is writing, if they are then dropped.
  if (!KG_PTX && !is_inside(at, size - at)) return load_bytes(in, start + at, size - at);
  const u32 skew = start % 16, count = size - at < 16 ? size - at : 16;
  return quad_between(first[0], first[skew + count > 16], skew);
}

// Bit i of `wanted` says whether to store byte i.
KG_FUNCTION void store_some(KG_GLOBAL u8* to, const Quad block, u32 wanted) {
  KG_UNROLL for (u32 i = 0; i < 16; ++i) {
    if ((wanted >> i & 1) != 0) to[i] = block.words[i / 4] >> i % 4 * 8;
  }
}

// The whole team must call it.
KG_FUNCTION void store_block(KG_GLOBAL u8* out, u64 start, u32 at, u32 size, const Quad block) {
  KG_GLOBAL u8* const to = out + start + at;
  const bool is_whole = at + 16 <= size;
  const u32 head = ALIGNED ? 0 : -(u32)start % 16;
  if (head == 0 && is_whole) {
    *(KG_GLOBAL Quad*)to = block;
    return;
  }
  u32 wanted = is_whole ? 0xffff : at < size ? (1u << (size - at)) - 1 : 0;
#if KG_PTX
  // Two whole neighbours share one aligned store, so only a team's ends are stored by bytes.
  if (head != 0) {
    Quad next;
    KG_UNROLL for (int w = 0; w < 4; ++w) next.words[w] =
        word_of_member(block.words[w], (MEMBER + 1) % TEAM);
    if (MEMBER != 0 && is_whole) wanted &= ~0u << head;
    if (MEMBER != TEAM - 1 && at + 32 <= size) {
      *(KG_GLOBAL Quad*)(to + head) = quad_between(block, next, head);
      wanted &= ~(~0u << head);
    }
  }
#endif
  if (wanted != 0) store_some(to, block, wanted);
}
