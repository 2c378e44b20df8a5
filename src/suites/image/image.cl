// A square of `side` x `side` pixels, each of CHANNELS words. A thread takes STRIP pixels of one
// column, and a warp lies along a row. Bound by memory.
//
// With IMAGES the pixels pass through the texture units, which also repeat the edge for a filter.
// Otherwise the kernel finds each address itself.

typedef struct __attribute__((aligned(4 * CHANNELS))) {
  u32 words[CHANNELS];
} Pixel;

KG_FUNCTION Pixel pixel_of(const uint4 four) {
  const u32 words[4] = {four.x, four.y, four.z, four.w};
  Pixel pixel;
  KG_UNROLL for (int c = 0; c < CHANNELS; ++c) pixel.words[c] = words[c];
  return pixel;
}

KG_FUNCTION uint4 four_of(const Pixel pixel) {
  uint4 four;
  four.x = pixel.words[0];
  four.y = pixel.words[1 % CHANNELS];
  four.z = pixel.words[2 % CHANNELS];
  four.w = pixel.words[3 % CHANNELS];
  return four;
}

#define PLAIN_TARGET KG_GLOBAL u8 *to, u64 to_at
#define WRITE_PLAINLY(x, y, pixel) ((KG_GLOBAL Pixel*)(to + to_at))[(u64)(y) * side + (x)] = pixel

#if IMAGES && defined(__CUDACC__)
#define SOURCE u64 from
#define TARGET u64 to
#if CHANNELS == 1
#define READ(x, y) (Pixel{{tex2D<u32>(from, x, y)}})
#define WRITE(x, y, pixel) surf2Dwrite(pixel.words[0], to, 4 * (x), y)
#else
#define READ(x, y) pixel_of(tex2D<uint4>(from, x, y))
#define WRITE(x, y, pixel) surf2Dwrite(four_of(pixel), to, 16 * (x), y)
#endif
#elif IMAGES && defined(__IMAGE_SUPPORT__)
__constant sampler_t to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define SOURCE __read_only image2d_t from
#define TARGET __write_only image2d_t to
#define READ(x, y) pixel_of(read_imageui(from, to_edge, (int2)(x, y)))
#define WRITE(x, y, pixel) write_imageui(to, (int2)(x, y), four_of(pixel))
#else
// A device without images compiles this too, and then refuses to make one.
#define SOURCE KG_GLOBAL const u8 *from, u64 from_at
#define TARGET PLAIN_TARGET
#define WITHIN(i) ((i) < 0 ? 0 : (i) < side ? (i) : side - 1)
#ifdef KG_ENTRY_image_filter
#define READ(x, y) ((KG_GLOBAL const Pixel*)(from + from_at))[(u64)WITHIN(y) * side + WITHIN(x)]
#else
#define READ(x, y) ((KG_GLOBAL const Pixel*)(from + from_at))[(u64)(y) * side + (x)]
#endif
#define WRITE WRITE_PLAINLY
#endif

// a + weight * b, in each channel.
KG_FUNCTION Pixel plus(Pixel a, u32 weight, const Pixel b) {
  KG_UNROLL for (int c = 0; c < CHANNELS; ++c) a.words[c] += weight * b.words[c];
  return a;
}

#define EACH_STRIP(i) KG_ACROSS_GRID(u32, i, (u32)side / STRIP * side)

#ifdef KG_ENTRY_image_load
// Stores the sum of each strip in a buffer.
KG_KERNEL image_load(SOURCE, PLAIN_TARGET, int side) {
  EACH_STRIP(i) {
    const int x = i % side, top = i / side * STRIP;
    Pixel sum = {{0}};
    KG_UNROLL for (int y = 0; y < STRIP; ++y) sum = plus(sum, 1, READ(x, top + y));
    WRITE_PLAINLY(x, top / STRIP, sum);
  }
}
#endif

#ifdef KG_ENTRY_image_blit
KG_KERNEL image_blit(SOURCE, TARGET, int side) {
  EACH_STRIP(i) {
    const int x = i % side, top = i / side * STRIP;
    Pixel strip[STRIP];
    KG_UNROLL for (int y = 0; y < STRIP; ++y) strip[y] = READ(x, top + y);
    KG_UNROLL for (int y = 0; y < STRIP; ++y) WRITE(x, top + y, strip[y]);
  }
}
#endif

#ifdef KG_ENTRY_image_filter
// The weights are 1, 2, 1 along the rows, and then the same down the columns.
KG_KERNEL image_filter(SOURCE, TARGET, int side) {
  EACH_STRIP(i) {
    const int x = i % side, top = i / side * STRIP;
    Pixel rows[STRIP + 2];
    KG_UNROLL for (int y = 0; y < STRIP + 2; ++y) {
      rows[y] = plus(plus(READ(x - 1, top + y - 1), 2, READ(x, top + y - 1)), 1,
                     READ(x + 1, top + y - 1));
    }
    KG_UNROLL for (int y = 0; y < STRIP; ++y) {
      const Pixel blurred = plus(plus(rows[y], 2, rows[y + 1]), 1, rows[y + 2]);
      WRITE(x, top + y, blurred);
    }
  }
}
#endif
