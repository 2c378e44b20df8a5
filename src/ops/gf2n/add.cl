// The sum of two arrays is the XOR of their bytes, whatever the field. Bound by memory.
// A thread takes THREAD_WORDS words of WORD_BITS bits at a time, in as few accesses as can be.

#if WORD_BITS == 32
typedef u32 Word;
#else
typedef u64 Word;
#endif

#define PIECE_BYTES (THREAD_WORDS * WORD_BITS / 8)

typedef struct __attribute__((aligned(PIECE_BYTES % 16 == 0 ? 16 : PIECE_BYTES % 8 == 0 ? 8 : 4))) {
  Word words[THREAD_WORDS];
} Piece;

KG_KERNEL gf_xor(KG_GLOBAL const u8* a, u64 a_at, KG_GLOBAL const u8* b, u64 b_at,
                 KG_GLOBAL u8* out, u64 out_at, u64 bytes) {
  a += a_at;
  b += b_at;
  out += out_at;
  KG_ACROSS_GRID(u64, i, bytes / PIECE_BYTES) {
    Piece sum = ((KG_GLOBAL const Piece*)a)[i];
    const Piece other = ((KG_GLOBAL const Piece*)b)[i];
    KG_UNROLL for (int w = 0; w < THREAD_WORDS; ++w) sum.words[w] ^= other.words[w];
    ((KG_GLOBAL Piece*)out)[i] = sum;
  }
  KG_ACROSS_GRID(u64, i, bytes % PIECE_BYTES)
  out[bytes - 1 - i] = a[bytes - 1 - i] ^ b[bytes - 1 - i];
}
