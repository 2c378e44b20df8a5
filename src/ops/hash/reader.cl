// Reads a message block by block. Each block is fetched while the one before is compressed, because
// a few threads cannot hide each other's waits.

// IS_SHORT says that no message reaches 2^31 bytes.
#if IS_SHORT
typedef int Length;
#else
typedef long Length;
#endif

typedef struct {
  KG_GLOBAL const uint4* from;
  u32 skew;     // How far into its first 16 bytes each block starts.
  Length left;  // From the next block on. It goes below zero past the end.
  u32 fetched[20];
} Reader;

KG_FUNCTION void fetch_words(Reader* reader, int reach) {
  KG_UNROLL for (int i = 0; i < 20; i += 4) {
    if (4 * i >= reach) continue;
    const uint4 four = reader->from[i / 4];
    reader->fetched[i] = four.x;
    reader->fetched[i + 1] = four.y;
    reader->fetched[i + 2] = four.z;
    reader->fetched[i + 3] = four.w;
  }
}

KG_FUNCTION int bytes_in_block(const Reader* reader) {
  return reader->left < 64 ? (int)reader->left : 64;
}

KG_FUNCTION void fetch_block(Reader* reader) {
  const int count = bytes_in_block(reader);
  fetch_words(reader, count > 0 ? (int)reader->skew + count : 0);
}

KG_FUNCTION void pass_block(Reader* reader) {
  reader->from += 4;
  reader->left -= 64;
}

// `reader` must be all zeros.
KG_FUNCTION void start_reading(Reader* reader, KG_GLOBAL const u32* in, u64 at, Length size) {
  reader->from = (KG_GLOBAL const uint4*)in + at / 16;
  reader->skew = (u32)at % 16;
  reader->left = size;
  fetch_block(reader);
}

// Reads the next block in a few instructions, if it is aligned and a whole block follows it.
KG_FUNCTION bool read_usual_block(u32* w, Reader* reader) {
  if (reader->skew != 0 || reader->left < 128) return false;
  KG_UNROLL for (int i = 0; i < 16; ++i) w[i] = in_hash_order(reader->fetched[i]);
  pass_block(reader);
  fetch_words(reader, 64);
  return true;
}

// Returns how many bytes the block has, or minus how far it lies past the end. The rest of w has
// no meaning.
KG_FUNCTION int read_any_block(u32* w, Reader* reader) {
  const int count = bytes_in_block(reader);
  const u32 skew = reader->skew;
  u32 raw[18];
  KG_UNROLL for (int i = 0; i < 18; ++i) raw[i] =
      (skew & 8) != 0 ? reader->fetched[i + 2] : reader->fetched[i];
  KG_UNROLL for (int i = 0; i < 17; ++i) raw[i] = (skew & 4) != 0 ? raw[i + 1] : raw[i];
  KG_UNROLL for (int i = 0; i < 16; ++i) w[i] =
      kg_permute(raw[i], raw[i + 1], selector_at(skew % 4));
  pass_block(reader);
  fetch_block(reader);
  return count;
}
