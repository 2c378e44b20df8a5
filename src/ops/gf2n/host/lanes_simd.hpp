// Polynomials with one in each 64-bit lane: vector i holds word i of them all. It is read once for
// each level.
#if defined(KERNGAUGE_LANES_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef KERNGAUGE_LANES_TOGGLE
#undef KERNGAUGE_LANES_TOGGLE
#else
#define KERNGAUGE_LANES_TOGGLE
#endif

#include <hwy/aligned_allocator.h>

#include <new>

#include "device/cpu/vectors.hpp"
#include "ops/gf2n/host/words.hpp"

KG_BEFORE_WIDE_CRYPTO();
namespace kerngauge::ops::gf2n::HWY_NAMESPACE {

using namespace device::cpu::HWY_NAMESPACE;
using V = Vector<Word>;
inline constexpr auto d = tag<Word>;
inline constexpr std::size_t lanes = lanes_of<Word>;

/// A size that the compiler knows. Code that takes `auto size` serves these and plain ones.
template <std::size_t Size>
using Known = std::integral_constant<std::size_t, Size>;

/// Sums of products of words, one in each lane.
class Sums {
 public:
#if HWY_TARGET == HWY_SCALAR
  /// By a table of a's multiples, for each four bits of b.
  HWY_NOINLINE void add(V a, V b) {
    Double multiples[16];
    multiples[0] = 0;
    for (unsigned m = 1; m < 16; ++m) multiples[m] = multiples[m / 2] << 1 ^ (m % 2 * a.raw);
    Double product = 0;
    for (int at = 60; at >= 0; at -= 4) product = product << 4 ^ multiples[b.raw >> at & 15];
    total_ ^= product;
  }
  [[nodiscard]] V low() const { return V(static_cast<Word>(total_)); }
  [[nodiscard]] V high() const { return V(static_cast<Word>(total_ >> 64)); }

 private:
  __extension__ using Double = unsigned __int128;
  Double total_ = 0;
#else
  HWY_INLINE Sums() : even_(hn::Zero(d)), odd_(hn::Zero(d)) {}

  /// An instruction multiplies one of each two lanes, and its products fill both.
  HWY_INLINE void add(V a, V b) {
#ifdef KG_WIDE
    even_ ^= V{KG_WIDE(clmulepi64)(a.raw, b.raw, 0x00)};
    odd_ ^= V{KG_WIDE(clmulepi64)(a.raw, b.raw, 0x11)};
#else
    even_ ^= hn::CLMulLower(a, b);
    odd_ ^= hn::CLMulUpper(a, b);
#endif
  }
  [[nodiscard]] HWY_INLINE V low() const { return hn::InterleaveLower(d, even_, odd_); }
  [[nodiscard]] HWY_INLINE V high() const { return hn::InterleaveUpper(d, even_, odd_); }

 private:
  V even_, odd_;
#endif
};

/// The word `high` shifted up by 0 to 63 places, with the top of `low` moving in.
HWY_INLINE V funnel(V high, V low, Word bits) {
#if HWY_TARGET == HWY_AVX3
  return V{_mm512_shldv_epi64(high.raw, low.raw, hn::Set(d, bits).raw)};
#elif HWY_TARGET == HWY_AVX2
  const V up = hn::Set(d, bits);
  return (high << up) | (low >> (hn::Set(d, 64) - up));  // x86 shifts all 64 out.
#else
  return hn::ShiftLeftSame(high, static_cast<int>(bits)) |
         hn::ShiftRightSame(hn::ShiftRight<1>(low), static_cast<int>(63 - bits));
#endif
}

/// From the polynomial at each of the places, which has at least two words.
template <class Places>
HWY_INLINE void load_lanes(const Places& places, auto size, V* to) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < size; ++i) to[i] = load<Word>(places[0] + 8 * i);
#else
  for (std::size_t pair = 0; pair < size; pair += 2) {
    const std::size_t i =
        std::min<std::size_t>(pair, size - 2);  // An odd last word goes with the one before.
    const V first = load_blocks(d, places, 0, 8 * i);
    const V second = load_blocks(d, places, vector_blocks, 8 * i);
    to[i] = hn::InterleaveLower(d, first, second);
    to[i + 1] = hn::InterleaveUpper(d, first, second);
  }
#endif
}

template <class Places>
HWY_INLINE void store_lanes(const V* from, auto size, const Places& places) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < size; ++i) store(from[i], places[0] + 8 * i);
#else
  for (std::size_t pair = 0; pair < size; pair += 2) {
    const std::size_t i = std::min<std::size_t>(pair, size - 2);
    store_blocks(hn::InterleaveLower(d, from[i], from[i + 1]), places, 0, 8 * i);
    store_blocks(hn::InterleaveUpper(d, from[i], from[i + 1]), places, vector_blocks, 8 * i);
  }
#endif
}

HWY_INLINE void square(const V* a, auto size, V* product) {
  for (std::size_t i = 0; i < size; ++i) {
    Sums sums;
    sums.add(a[i], a[i]);
    product[2 * i] = sums.low();
    product[2 * i + 1] = sums.high();
  }
}

/// What a product does before each of its smallest parts, by default.
struct Nothing {
  HWY_INLINE void operator()() const {}
};

/// By the schoolbook, a column at a time. The product has twice the size.
template <std::size_t Size, class Meanwhile = Nothing>
HWY_INLINE void multiply(const V* HWY_RESTRICT a, const V* HWY_RESTRICT b, Known<Size> /*size*/,
                         V* HWY_RESTRICT product, V* /*room*/, Meanwhile&& meanwhile = {}) {
  meanwhile();
  V carry = hn::Zero(d);
#pragma GCC unroll 16
  for (std::size_t column = 0; column < 2 * Size - 1; ++column) {
    Sums sums;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Size; ++i) {
      if (column - i < Size) sums.add(a[i], b[column - i]);
    }
    product[column] = sums.low() ^ carry;
    carry = sums.high();
  }
  product[2 * Size - 1] = carry;
}

template <class Meanwhile = Nothing>
void multiply(const V* a, const V* b, std::size_t size, V* product, V* room,
              Meanwhile&& meanwhile = {});

constexpr std::size_t room_to_multiply(std::size_t size) { return 4 * size + 64; }

/// The factors have `half` words and then `rest`, which is as many or one fewer.
template <class Meanwhile>
HWY_INLINE void karatsuba(const V* HWY_RESTRICT a, const V* HWY_RESTRICT b, auto half, auto rest,
                          V* HWY_RESTRICT product, V* HWY_RESTRICT room, Meanwhile& meanwhile) {
  V* const a_sum = room;
  V* const b_sum = room + half;
  V* const middle = room + 2 * half;
  multiply(a, b, half, product, room, meanwhile);
  multiply(a + half, b + half, rest, product + 2 * half, room, meanwhile);
  a_sum[half - 1] = a[half - 1];
  b_sum[half - 1] = b[half - 1];
  for (std::size_t i = 0; i < rest; ++i) {
    a_sum[i] = a[i] ^ a[half + i];
    b_sum[i] = b[i] ^ b[half + i];
  }
  multiply(a_sum, b_sum, half, middle, room + 4 * half, meanwhile);
  for (std::size_t i = 0; i < half; ++i) {
    const V shared = product[half + i] ^ product[2 * half + i];
    const V top = half + i < 2 * rest ? product[3 * half + i] : hn::Zero(d);
    product[half + i] = gate<0x96>(shared, product[i], middle[i]);
    product[2 * half + i] = gate<0x96>(shared, top, middle[half + i]);
  }
}

/// The last halving, which stays in registers as far as they go.
template <std::size_t Size, class Meanwhile>
HWY_NOINLINE void multiply_halves(const V* a, const V* b, V* product, Meanwhile& meanwhile) {
  constexpr std::size_t half = (Size + 1) / 2;
  V room[4 * half];
  karatsuba(a, b, Known<half>(), Known<Size - half>(), product, room, meanwhile);
}

/// By Karatsuba's trick, for any size from 2 on.
template <class Meanwhile>
void multiply(const V* a, const V* b, std::size_t size, V* product, V* room,
              Meanwhile&& meanwhile) {
  if constexpr (HWY_TARGET != HWY_SCALAR) {
    if (size == 8) return multiply_halves<8>(a, b, product, meanwhile);
    if (size == 7) return multiply_halves<7>(a, b, product, meanwhile);
    if (size == 5) return multiply(a, b, Known<5>(), product, room, meanwhile);
    if (size == 4) return multiply(a, b, Known<4>(), product, room, meanwhile);
  }
  if (size == 3) return multiply(a, b, Known<3>(), product, room, meanwhile);
  if (size == 2) return multiply(a, b, Known<2>(), product, room, meanwhile);
  karatsuba(a, b, size - size / 2, size / 2, product, room, meanwhile);
}

/// Vectors that hold nothing yet.
class Room {
 public:
  explicit Room(std::size_t size) : words_(hwy::AllocateAligned<Word>(size * lanes)) {
    if (!words_) throw std::bad_alloc();
  }
  [[nodiscard]] V* data() const { return reinterpret_cast<V*>(words_.get()); }

 private:
  hwy::AlignedFreeUniquePtr<Word[]> words_;
};

}  // namespace kerngauge::ops::gf2n::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
