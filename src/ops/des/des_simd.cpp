// Each 64-bit lane of 64 vectors holds 64 blocks, a vector for each bit, so that permutations are
// indices and the S-boxes are the GPU's circuits.
// Bound by vector logic: the circuits' gates and 48 for the key, in each round of 64 blocks a lane.
#include "ops/des/des_simd.hpp"

#include <cstring>
#include <utility>

#include "device/cpu/highway.hpp"
#include "ops/des/permutations.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/des/des_simd.cpp"
#include <hwy/foreach_target.h>

#include "device/cpu/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace kerngauge::des::HWY_NAMESPACE {
namespace {

using namespace device::cpu::HWY_NAMESPACE;
using V = Vector<std::uint64_t>;
constexpr auto d = tag<std::uint64_t>;
constexpr std::size_t batch_bytes = 64 * sizeof(V);

// The circuits are written for words, and serve any type that has a gate.
using u32 = V;
#define KG_FUNCTION HWY_INLINE
#define KG_GATE(table, a, b, c) gate<table>(a, b, c)
#include "ops/des/sboxes.cl"

template <std::size_t Box, auto Circuit>
HWY_INLINE void add_box(V* left, const V* right, const std::uint64_t* masks) {
  V x[6];
  V y[4];
  for (std::size_t i = 0; i < 6; ++i)
    x[i] = right[(4 * Box + i + 31) % 32] ^ hn::Set(d, masks[6 * Box + i]);
  for (std::size_t i = 0; i < 4; ++i) y[i] = left[place_of_output[4 * Box + i]];
  Circuit(x, y);
  for (std::size_t i = 0; i < 4; ++i) left[place_of_output[4 * Box + i]] = y[i];
}

/// left ^= f(right, key)
HWY_NOINLINE void feistel(V* left, const V* right, const std::uint64_t* masks) {
  add_box<0, sbox_des1>(left, right, masks);
  add_box<1, sbox_des2>(left, right, masks);
  add_box<2, sbox_des3>(left, right, masks);
  add_box<3, sbox_des4>(left, right, masks);
  add_box<4, sbox_des5>(left, right, masks);
  add_box<5, sbox_des6>(left, right, masks);
  add_box<6, sbox_des7>(left, right, masks);
  add_box<7, sbox_des8>(left, right, masks);
}

/// One step in transposing bits: vectors `Apart` apart exchange runs of `Shift` bits.
template <int Shift, int Apart>
HWY_INLINE void exchange(V* eight) {
  const V low = hn::Set(d, ~std::uint64_t{0} / ((std::uint64_t{1} << Shift) + 1));
  for (int i = 0; i < 4; ++i) {
    V& a = eight[i + i / Apart * Apart];
    V& b = (&a)[Apart];
    if constexpr (HWY_TARGET == HWY_AVX3) {
      const V from_a = hn::ShiftRight<Shift>(a);
      a = gate<0xe4>(a, hn::ShiftLeft<Shift>(b), low);
      b = gate<0xe4>(from_a, b, low);
    } else {
      const V differ = (hn::ShiftRight<Shift>(a) ^ b) & low;
      a ^= hn::ShiftLeft<Shift>(differ);
      b ^= differ;
    }
  }
}

template <int Unit>
HWY_INLINE void transpose_8x8(V* eight) {
  exchange<Unit, 1>(eight);
  exchange<2 * Unit, 2>(eight);
  exchange<4 * Unit, 4>(eight);
}

/// From blocks to the bits of their initial permutation.
HWY_INLINE void slice(const std::uint8_t* in, V* halves) {
  V bytes[64];
  V eight[8];
  for (std::size_t row = 0; row < 8; ++row) {
    for (std::size_t i = 0; i < 8; ++i)
      eight[i] = load<std::uint64_t>(in + (row + 8 * i) * sizeof(V));
    transpose_8x8<8>(eight);
    for (std::size_t i = 0; i < 8; ++i) bytes[row + 8 * i] = eight[i];
  }
  for (std::size_t first = 0; first < 64; first += 8) {
    for (std::size_t i = 0; i < 8; ++i) eight[i] = bytes[first + i];
    transpose_8x8<1>(eight);
    for (std::size_t i = 0; i < 8; ++i) halves[place_of_bit[first + i]] = eight[i];
  }
}

/// The reverse, with the halves exchanged as the last round leaves them.
HWY_INLINE void unslice(const V* halves, std::uint8_t* out) {
  V bytes[64];
  V eight[8];
  for (std::size_t first = 0; first < 64; first += 8) {
    for (std::size_t i = 0; i < 8; ++i) eight[i] = halves[place_of_bit[first + i] ^ 32];
    transpose_8x8<1>(eight);
    for (std::size_t i = 0; i < 8; ++i) bytes[first + i] = eight[i];
  }
  for (std::size_t row = 0; row < 8; ++row) {
    for (std::size_t i = 0; i < 8; ++i) eight[i] = bytes[row + 8 * i];
    transpose_8x8<8>(eight);
    for (std::size_t i = 0; i < 8; ++i) store(eight[i], out + (row + 8 * i) * sizeof(V));
  }
}

HWY_NOINLINE void encipher_batch(std::span<const std::uint64_t> masks, const std::uint8_t* in,
                                 std::uint8_t* out) {
  V halves[64];
  slice(in, halves);
  V* left = halves;
  V* right = halves + 32;
  for (std::size_t round = 0; round < masks.size() / 48; ++round) {
    // The rounds use no memory but L1, so the next batch arrives meanwhile.
    const std::size_t part = round % 16 * (batch_bytes / 16);
    prefetch_ahead(in + part, batch_bytes / 16);
    prefetch_ahead(out + part, batch_bytes / 16);
    feistel(left, right, &masks[48 * round]);
    if (round % 16 != 15) std::swap(left, right);
  }
  unslice(halves, out);
}

}  // namespace

void encipher(std::span<const std::uint64_t> masks, ConstByteSpan in, ByteSpan out) {
  std::size_t at = 0;
  for (; in.size() - at >= batch_bytes; at += batch_bytes) encipher_batch(masks, &in[at], &out[at]);
  if (at == in.size()) return;
  std::array<std::uint8_t, batch_bytes> rest{};
  std::memcpy(rest.data(), &in[at], in.size() - at);
  encipher_batch(masks, rest.data(), rest.data());
  std::memcpy(&out[at], rest.data(), in.size() - at);
}

}  // namespace kerngauge::des::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::des {

void encipher_bitsliced(std::span<const std::uint64_t> masks, ConstByteSpan in, ByteSpan out) {
  KG_AT_LEVEL(device::cpu::used(device::cpu::isa().level), encipher)(masks, in, out);
}

}  // namespace kerngauge::des
#endif
