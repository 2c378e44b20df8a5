// Where team.cl keeps the products of a block's TEAMS teams in shared memory.
//
// A product is the sum of 2 TEAM columns of two slices each, and column c starts at slice c. The
// slots have the columns' low slices, then a slice of zeros, then their high slices. The same slot
// of all teams lies side by side, and an odd length keeps them in different banks.

#define SLOT_WORDS (WORDS | 1)
#define SLOT_STEP (TEAMS * SLOT_WORDS)
#define LOW(column) ((column) * SLOT_STEP)
#define HIGH(column) ((2 * TEAM + 1 + (column)) * SLOT_STEP)

// One team's product, from the start of some slice on.
typedef struct {
  KG_LOCAL const u64* slots;
  u32 first;
} Product;

KG_FUNCTION Product product_from(KG_LOCAL const u64* slots, u32 slice) {
  const Product product = {slots + LOW(slice), 64 * WORDS * slice};
  return product;
}

// The columns of a square do not overlap, so they have only low slices.
KG_FUNCTION u64 product_word(const Product* p, int w) {
  return p->slots[LOW(w / WORDS) + w % WORDS] ^
         (SQUARES ? 0 : p->slots[HIGH(w / WORDS - 1) + w % WORDS]);
}

KG_FUNCTION u64 product_bits(const Product* p, int at) {
  const u64 low = product_word(p, at / 64);
  return at % 64 == 0 ? low : low >> at % 64 | product_word(p, at / 64 + 1) << (-at & 63);
}
