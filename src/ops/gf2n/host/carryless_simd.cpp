#include "ops/gf2n/host/carryless_simd.hpp"

#include <algorithm>

#include "device/cpu/highway.hpp"
#include "system/sizes.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gf2n/host/carryless_simd.cpp"
#include <hwy/foreach_target.h>

#include "ops/gf2n/host/lanes_simd.hpp"

KG_BEFORE_WIDE_CRYPTO();
namespace kerngauge::ops::gf2n::HWY_NAMESPACE {
namespace {

/// One sum of products of words.
class Sum {
 public:
#if HWY_TARGET == HWY_SCALAR
  void add(Word a, Word b) { sums_.add(V(a), V(b)); }
  [[nodiscard]] Word low() const { return sums_.low().raw; }
  [[nodiscard]] Word high() const { return sums_.high().raw; }

 private:
  Sums sums_;
#else
  HWY_INLINE Sum() : total_(hn::Zero(two)) {}
  HWY_INLINE void add(Word a, Word b) {
    total_ ^= hn::CLMulLower(hn::Set(two, a), hn::Set(two, b));
  }
  [[nodiscard]] HWY_INLINE Word low() const { return hn::GetLane(total_); }
  [[nodiscard]] HWY_INLINE Word high() const { return hn::GetLane(hn::Shuffle01(total_)); }

 private:
  static constexpr hn::Full128<Word> two{};
  hn::Vec128<Word> total_;
#endif
};

void multiply_by_schoolbook(ConstWordSpan a, ConstWordSpan b, Word* product) {
  const Word* const x = a.data();
  const Word* const y = b.data();
  const std::size_t columns = a.size() + b.size() - 1;
  Word carry = 0;
  for (std::size_t k = 0; k < columns; ++k) {
    Sum column;
    const std::size_t end = std::min(k + 1, a.size());
    for (std::size_t i = k + 1 - std::min(k + 1, b.size()); i < end; ++i)
      column.add(x[i], y[k - i]);
    product[k] = column.low() ^ carry;
    carry = column.high();
  }
  product[columns] = carry;
}

void square_words(ConstWordSpan a, Word* product) {
  for (const Word word : a) {
    Sum wide;
    wide.add(word, word);
    *product++ = wide.low();
    *product++ = wide.high();
  }
}

void combine(const std::array<Word, 4>& m, Word* u, Word* v, std::size_t size) {
  Sum last_u;
  Sum last_v;
  for (std::size_t i = 0; i < size; ++i) {
    Sum next_u;
    Sum next_v;
    next_u.add(m[0], u[i]);
    next_u.add(m[1], v[i]);
    next_v.add(m[2], u[i]);
    next_v.add(m[3], v[i]);
    u[i] = next_u.low() ^ last_u.high();
    v[i] = next_v.low() ^ last_v.high();
    last_u = next_u;
    last_v = next_v;
  }
}

/// One product in Karatsuba's tree. The children of node i are 3i + 1 to 3i + 3.
struct Node {
  const Word* a;
  const Word* b;
  Word* product;
  std::size_t size;
};

/// Gives the room that is left.
HWY_INLINE Word* split(const Node& node, Node* children, Word* HWY_RESTRICT room) {
  const std::size_t half = node.size / 2;
  const Word* const a = node.a;
  const Word* const b = node.b;
  for (std::size_t i = 0; i < half; ++i) room[i] = a[i] ^ a[half + i];
  for (std::size_t i = 0; i < half; ++i) room[half + i] = b[i] ^ b[half + i];
  children[0] = {a, b, node.product, half};
  children[1] = {a + half, b + half, node.product + 2 * half, half};
  children[2] = {room, room + half, room + 2 * half, half};
  return room + 4 * half;
}

HWY_INLINE void join(Word* HWY_RESTRICT product, const Word* HWY_RESTRICT middle,
                     std::size_t half) {
  for (std::size_t i = 0; i < half; ++i) {
    const Word shared = product[half + i] ^ product[2 * half + i];
    product[half + i] = shared ^ product[i] ^ middle[i];
    product[2 * half + i] = shared ^ product[3 * half + i] ^ middle[half + i];
  }
}

void multiply_leaves(std::span<const Node> leaves) {
  const std::size_t size = leaves[0].size;
  const Room room(4 * size + room_to_multiply(size));
  V* const x = room.data();
  for (std::size_t first = 0; first < leaves.size(); first += lanes) {
    std::array<const std::uint8_t*, lanes> a{};
    std::array<const std::uint8_t*, lanes> b{};
    std::array<std::uint8_t*, lanes> products{};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Node& leaf = leaves[std::min(first + lane, leaves.size() - 1)];
      a[lane] = reinterpret_cast<const std::uint8_t*>(leaf.a);
      b[lane] = reinterpret_cast<const std::uint8_t*>(leaf.b);
      products[lane] = reinterpret_cast<std::uint8_t*>(leaf.product);
    }
    load_lanes(a, size, x);
    load_lanes(b, size, x + size);
    multiply(x, x + size, size, x + 2 * size, x + 4 * size);
    store_lanes(x + 2 * size, 2 * size, products);
  }
}

/// The top of the tree is spread out, and its 27 or 81 products then fill the lanes.
void multiply_in_lanes(ConstWordSpan a, ConstWordSpan b, Word* product) {
  const bool deep = a.size() >= 256;
  const std::size_t size = round_up(a.size(), deep ? 16 : 8);
  const std::size_t inner = deep ? 40 : 13;
  // The root takes 4 sizes, and each level below it half as much again as the last: 2,
  // 3, 4.5, 6.75.
  const auto room = std::make_unique_for_overwrite<Word[]>(21 * size);
  std::fill(std::ranges::copy(a, &room[0]).out, &room[size], 0);
  std::fill(std::ranges::copy(b, &room[size]).out, &room[2 * size], 0);
  std::array<Node, 121> nodes;
  nodes[0] = {&room[0], &room[size], &room[2 * size], size};
  Word* left = &room[4 * size];
  for (std::size_t i = 0; i < inner; ++i) left = split(nodes[i], &nodes[3 * i + 1], left);
  multiply_leaves(std::span(nodes).subspan(inner, 2 * inner + 1));
  for (std::size_t i = inner; i-- != 0;)
    join(nodes[i].product, nodes[3 * i + 3].product, nodes[i].size / 2);
  std::copy_n(nodes[0].product, a.size() + b.size(), product);
}

}  // namespace

constexpr Carryless loops{multiply_by_schoolbook, multiply_in_lanes, square_words, combine};

}  // namespace kerngauge::ops::gf2n::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::ops::gf2n {

device::cpu::Level carryless_level() {
  using namespace device::cpu;
  const Isa& now = isa();
  if (now.level == Level::portable) return used(now.level);
  used(now.level == Level::neon ? Means::pmull : now.wide_crypto ? Means::vpclmul : Means::pclmul);
  return used(now.level == Level::neon || now.wide_crypto ? now.level : Level::sse4);
}

const Carryless& carryless() { return *KG_AT_LEVEL(carryless_level(), loops); }

}  // namespace kerngauge::ops::gf2n
#endif
