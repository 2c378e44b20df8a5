// Stores every result, for others to judge. Each column starts at given arguments and counts the
// first one up through 2^row_bits bit patterns. The lanes of a vector come from different columns.

KG_KERNEL evaluate(KG_GLOBAL const u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at, u32 columns,
                   u32 row_bits) {
  KG_GLOBAL const Bits* const starts = (KG_GLOBAL const Bits*)(in + in_at);
  KG_GLOBAL Bits* const results = (KG_GLOBAL Bits*)(out + out_at);
  KG_ACROSS_GRID(u32, i, columns / WIDTH << row_bits) {
    const u32 column = (i >> row_bits) * WIDTH, row = i & ((1u << row_bits) - 1);
    Lanes x[ARITY];
    for (int a = 0; a < ARITY; ++a) x[a] = LOAD_LANES(starts + a * columns + column);
    x[0] += (Bits)row;
    Bits lanes[WIDTH];
    STORE_LANES(call(x), lanes);
    for (int lane = 0; lane < WIDTH; ++lane)
      results[((column + lane) << row_bits) + row] = lanes[lane];
  }
}
