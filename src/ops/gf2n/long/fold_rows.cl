// Reduces products that lie in device memory, one to a row, with a thread to each word of the
// result.

KG_KERNEL KG_ENTRY(ROWS(products), ROWS(out), u32 count) {
  const u32 words = (N + 63) / 64;
  kg_take_turn();
  KG_ACROSS_GRID(u32, i, count * words) {
    const Product product = {ROW(products, i / words), i % words * 64};
    ROW(out, 0)[i] = reduced_bits(&product, 0);
  }
}
