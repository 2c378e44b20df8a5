// Each of several blocks is multiplied by its own power of H, and their sum is reduced once. Bound
// by the carry-less multiplier: three instructions for each vector of blocks. AES has units of its
// own, so its rounds take turns with those products.
#include "ops/gcm/gcm_simd.hpp"

#include <cstring>

#include "device/cpu/highway.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gcm/gcm_simd.cpp"
#include <hwy/foreach_target.h>

#include "device/cpu/vectors.hpp"

KG_BEFORE_WIDE_CRYPTO();
namespace kerngauge::ops::gcm::HWY_NAMESPACE {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
namespace {

using namespace device::cpu::HWY_NAMESPACE;
using V = Vector<std::uint64_t>;
constexpr auto d = tag<std::uint64_t>;

/// Of the low words of each block for a `Halves` of 0x00, and of the high words for 0x11.
template <int Halves>
HWY_INLINE V carryless(V a, V b) {
  return V{KG_WIDE(clmulepi64)(a.raw, b.raw, Halves)};
}

/// The sum of a vector's blocks, in its first block and with zeros after it.
template <class D>
HWY_INLINE hn::Vec<D> folded(D whole, hn::Vec<D> blocks) {
  if constexpr (sizeof blocks == 16) {
    return blocks;
  } else {
    const hn::Half<D> half;
    return hn::ZeroExtendVector(
        whole, folded(half, hn::LowerHalf(half, blocks) ^ hn::UpperHalf(half, blocks)));
  }
}

/// The hash of some vectors of `bytes`, as Karatsuba's three parts. `state` joins the first block,
/// so add the first vector last: then only its products wait for the state.
struct Products {
  HWY_INLINE void add(std::size_t i) {
    V x = reversed(load<std::uint64_t>(bytes + i * sizeof(V)));
    if (i == 0) x ^= state;
    const V key = hn::LoadU(d, &powers[i * vector_blocks].low);
    low ^= carryless<0x00>(x, key);
    high ^= carryless<0x11>(x, key);
    middle ^= carryless<0x00>(x ^ hn::Shuffle01(x), key ^ hn::Shuffle01(key));
  }

  /// Montgomery's reduction moves one word up at a time.
  [[nodiscard]] HWY_INLINE V reduced() const {
    const V modulus = hn::Set(d, unit_element.high);
    const V next = gate<0x96>(gate<0x96>(middle, low, high), hn::Shuffle01(low),
                              carryless<0x00>(low, modulus));
    return folded(d, gate<0x96>(high, hn::Shuffle01(next), carryless<0x00>(next, modulus)));
  }

  V state, low, middle, high;
  const std::uint8_t* bytes;
  const Element* powers;
};

HWY_INLINE Products no_products(V state, const std::uint8_t* bytes, const Element* powers) {
  return {state, hn::Zero(d), hn::Zero(d), hn::Zero(d), bytes, powers};
}

HWY_INLINE V absorb_vectors(V state, const std::uint8_t* bytes, const Element* powers,
                            std::size_t count) {
  Products products = no_products(state, bytes, powers);
#pragma GCC unroll 16
  for (std::size_t i = count; i-- != 0;) products.add(i);
  return products.reduced();
}

HWY_INLINE V vector_of(Element element) {
  const std::array<Element, vector_blocks> all{element};
  return hn::LoadU(d, &all[0].low);
}

HWY_INLINE Element first_of(V vector) {
  std::array<Element, vector_blocks> all;
  hn::StoreU(vector, d, &all[0].low);
  return all[0];
}

Element absorb(const Element* powers, Element start, ConstByteSpan bytes) {
  V state = vector_of(start);
  const std::size_t whole = bytes.size() / bulk_bytes * bulk_bytes;
  for (std::size_t at = 0; at < whole; at += bulk_bytes)
    state = absorb_vectors(state, &bytes[at], powers, bulk_bytes / sizeof(V));
  if (const std::size_t left = bytes.size() - whole; left != 0) {
    const std::size_t vectors = (left + sizeof(V) - 1) / sizeof(V);
    std::array<std::uint8_t, bulk_bytes> padded;
    store(hn::Zero(d), &padded[(vectors - 1) * sizeof(V)]);
    std::memcpy(padded.data(), &bytes[whole], left);
    state = absorb_vectors(state, padded.data(), powers + Ghash::batch_blocks - (left + 15) / 16,
                           vectors);
  }
  return first_of(state);
}

/// Only the counter's low 32 bits count, so its lanes are added as words of that size.
HWY_INLINE V counted_on(V counters, V by) {
  constexpr auto words = tag<std::uint32_t>;
  return hn::BitCast(d, hn::BitCast(words, counters) + hn::BitCast(words, by));
}

Element run_bulk(const Bulk& given, Element start) {
  constexpr std::size_t together = 8;
  constexpr std::size_t step = together * sizeof(V);
  constexpr std::array<std::uint64_t, 2> low_half{~std::uint64_t{0}, 0};
  const Bulk bulk = given;  // The stores cannot change a copy, so it stays in registers.
  const Element* const powers = bulk.powers + Ghash::batch_blocks - step / 16;
  const V low = repeated(d, low_half.data());
  V counters =
      counted_on(repeated(d, bulk.counter.data()), hn::ShiftRight<1>(hn::Iota(d, 0)) & low);
  V state = vector_of(start);
  for (std::size_t at = 0; at < bulk.in.size(); at += step) {
    // An encryption hashes the step before, so its first step has nothing to hash.
    const bool hashes_output = !bulk.opens && at != 0;
    Products products =
        no_products(state, hashes_output ? &bulk.out[at - step] : &bulk.in[at], powers);
    V x[together];
    V key = repeated(d, bulk.keys.round[0].data());
    for (V& blocks : x) {
      blocks = key ^ reversed(counters);
      counters = counted_on(counters, hn::Set(d, vector_blocks) & low);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < together; ++i) {
      key = repeated(d, bulk.keys.round[1 + i].data());
      for (V& blocks : x) blocks.raw = KG_WIDE(aesenc)(blocks.raw, key.raw);
      products.add(together - 1 - i);
    }
    if (bulk.opens || hashes_output) state = products.reduced();
    unsigned round = 1 + together;
    do {
      key = repeated(d, bulk.keys.round[round].data());
      for (V& blocks : x) blocks.raw = KG_WIDE(aesenc)(blocks.raw, key.raw);
    } while (++round < bulk.rounds);
    key = repeated(d, bulk.keys.round[round].data());
    for (std::size_t i = 0; i < together; ++i) {
      const V added = key ^ load<std::uint64_t>(&bulk.in[at + i * sizeof(V)]);
      store(V{KG_WIDE(aesenclast)(x[i].raw, added.raw)}, &bulk.out[at + i * sizeof(V)]);
    }
  }
  if (!bulk.opens) state = absorb_vectors(state, bulk.out.last(step).data(), powers, together);
  return first_of(state);
}

}  // namespace

constexpr VectorGhash ghash = absorb;
constexpr decltype(&encipher_and_absorb) bulk = run_bulk;
#else
constexpr VectorGhash ghash = nullptr;
constexpr decltype(&encipher_and_absorb) bulk = nullptr;
#endif
}  // namespace kerngauge::ops::gcm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::ops::gcm {

VectorGhash vector_ghash() {
  using namespace device::cpu;
  if (!isa().wide_crypto) return nullptr;
  used(Means::vpclmul);
  return *KG_AT_LEVEL(isa().level, ghash);
}

Element encipher_and_absorb(const Bulk& given, Element state) {
  using namespace device::cpu;
  return (*KG_AT_LEVEL(isa().level, bulk))(given, state);
}

}  // namespace kerngauge::ops::gcm
#endif
