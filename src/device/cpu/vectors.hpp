// What the *_simd.cpp files need of vectors and Highway 1.0 lacks. It is read once for each level.
#if defined(KERNGAUGE_VECTORS_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef KERNGAUGE_VECTORS_TOGGLE
#undef KERNGAUGE_VECTORS_TOGGLE
#else
#define KERNGAUGE_VECTORS_TOGGLE
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "device/cpu/formulas.hpp"
#include "device/cpu/isa.hpp"

/// In place of HWY_BEFORE_NAMESPACE, for code that runs at AVX2 and above only with `wide_crypto`.
/// There, KG_WIDE(aesenc) is that instruction's intrinsic for a whole vector.
#undef KG_BEFORE_WIDE_CRYPTO
#undef KG_WIDE
#if HWY_TARGET == HWY_AVX3
#define KG_WIDE(name) _mm512_##name##_epi128
#define KG_BEFORE_WIDE_CRYPTO() \
  HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",vaes,vpclmulqdq,avx512vbmi2") static_assert(true)
#elif HWY_TARGET == HWY_AVX2
#define KG_WIDE(name) _mm256_##name##_epi128
#define KG_BEFORE_WIDE_CRYPTO() \
  HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",vaes,vpclmulqdq") static_assert(true)
#else
#define KG_BEFORE_WIDE_CRYPTO() HWY_BEFORE_NAMESPACE()
#endif

HWY_BEFORE_NAMESPACE();
namespace kerngauge::device::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
inline constexpr hn::ScalableTag<T> tag{};
template <class T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
template <class T>
inline constexpr std::size_t lanes_of = HWY_LANES(T);

inline constexpr Level this_level = HWY_TARGET == HWY_SSE4   ? Level::sse4
                                    : HWY_TARGET == HWY_AVX2 ? Level::avx2
                                    : HWY_TARGET == HWY_AVX3 ? Level::avx512
                                    : HWY_TARGET == HWY_NEON ? Level::neon
                                                             : Level::portable;

inline constexpr std::size_t vector_registers =
    HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 32 : 16;

/// At any address.
template <class T>
HWY_INLINE Vector<T> load(const std::uint8_t* from) {
  return hn::LoadU(tag<T>, reinterpret_cast<const T*>(from));
}
template <class V>
HWY_INLINE void store(V vector, std::uint8_t* to) {
  hn::StoreU(vector, hn::DFromV<V>(), reinterpret_cast<hn::TFromV<V>*>(to));
}

/// Past the caches, which saves reading the line first. `to` starts on a whole vector, and
/// hwy::FlushStream must follow.
template <bool PastCaches, class V>
HWY_INLINE void store_or_stream(V vector, std::uint8_t* to) {
  if constexpr (PastCaches) {
    hn::Stream(vector, hn::DFromV<V>(), reinterpret_cast<hn::TFromV<V>*>(to));
  } else {
    store(vector, to);
  }
}

/// Asks for the lines that a stream will read a page later: the hardware's own prefetching stops at
/// each page's end.
HWY_INLINE void prefetch_ahead(const std::uint8_t* from, std::size_t bytes) {
  const auto ahead = reinterpret_cast<std::uintptr_t>(from) + 4096;
  for (std::size_t line = 0; line < bytes; line += 64)
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + line), 0, 2);
}

/// Any function of three bits, by its truth table.
template <std::uint8_t Table, class V>
HWY_INLINE V gate(V a, V b, V c) {
#if HWY_TARGET == HWY_AVX3
  return V{_mm512_ternarylogic_epi32(a.raw, b.raw, c.raw, Table)};
#else
  using enum Formula::Gate;
  constexpr Formula formula = formulas[Table];
  if constexpr (formula.gate == none) {
    return Table == 0xf0   ? a
           : Table == 0xcc ? b
           : Table == 0xaa ? c
                           : hn::Not(hn::Zero(hn::DFromV<V>()));
  } else {
    const V left = gate<formula.left>(a, b, c);
    const V right = gate<formula.right>(a, b, c);
    if constexpr (formula.gate == both) return left & right;
    if constexpr (formula.gate == either) return left | right;
    if constexpr (formula.gate == differ) return left ^ right;
    return hn::AndNot(left, right);
  }
#endif
}

/// Places that lie evenly apart.
template <class Byte>
struct Strided {
  HWY_INLINE Byte* operator[](std::size_t i) const { return first + i * stride; }

  Byte* first;
  std::size_t stride;
};

#if HWY_TARGET != HWY_SCALAR
/// A vector is this many blocks of 16 bytes.
inline constexpr std::size_t vector_blocks = lanes_of<std::uint8_t> / 16;

/// The same 16 bytes in every block.
template <class D>
HWY_INLINE hn::Vec<D> repeated(D d, const void* block) {
  return hn::LoadDup128(d, static_cast<const hn::TFromD<D>*>(block));
}

/// Reverses the bytes of each block.
HWY_INLINE Vector<std::uint64_t> reversed(Vector<std::uint64_t> blocks) {
  static constexpr std::array<std::uint64_t, 2> reversal{0x08090a0b0c0d0e0f, 0x0001020304050607};
  return hn::TableLookupBytes(blocks, repeated(tag<std::uint64_t>, reversal.data()));
}

/// Block i comes from `places[first + i] + offset`.
template <class D, class Places>
HWY_INLINE hn::Vec<D> load_blocks(D d, const Places& places, std::size_t first,
                                  std::size_t offset) {
  constexpr std::size_t blocks = sizeof(hn::Vec<D>) / 16;
  if constexpr (blocks == 1) {
    return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(places[first] + offset));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, places, first + blocks / 2, offset),
                       load_blocks(half, places, first, offset));
  }
}

/// Of the words in each 16 bytes.
HWY_INLINE void transpose_4x4(Vector<std::uint32_t>* x) {
  constexpr auto d = tag<std::uint32_t>;
  constexpr auto pairs = tag<std::uint64_t>;
  const auto low_01 = hn::BitCast(pairs, hn::InterleaveLower(d, x[0], x[1]));
  const auto high_01 = hn::BitCast(pairs, hn::InterleaveUpper(d, x[0], x[1]));
  const auto low_23 = hn::BitCast(pairs, hn::InterleaveLower(d, x[2], x[3]));
  const auto high_23 = hn::BitCast(pairs, hn::InterleaveUpper(d, x[2], x[3]));
  x[0] = hn::BitCast(d, hn::InterleaveLower(pairs, low_01, low_23));
  x[1] = hn::BitCast(d, hn::InterleaveUpper(pairs, low_01, low_23));
  x[2] = hn::BitCast(d, hn::InterleaveLower(pairs, high_01, high_23));
  x[3] = hn::BitCast(d, hn::InterleaveUpper(pairs, high_01, high_23));
}

/// The reverse of `load_blocks`, lowest block first.
template <class V, class Places>
HWY_INLINE void store_blocks(V vector, const Places& places, std::size_t first,
                             std::size_t offset) {
  constexpr std::size_t blocks = sizeof(V) / 16;
  if constexpr (blocks == 1) {
    store(vector, places[first] + offset);
  } else {
    const hn::Half<hn::DFromV<V>> half;
    store_blocks(hn::LowerHalf(half, vector), places, first, offset);
    store_blocks(hn::UpperHalf(half, vector), places, first + blocks / 2, offset);
  }
}
#endif

}  // namespace kerngauge::device::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
