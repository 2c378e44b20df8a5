// Eight vectors of blocks go through each round together, which hides the instruction's latency.
// Bound by the AES unit: one instruction for each round of two or four blocks.
#include "ops/aes/aes_simd.hpp"

#include <cstring>

#include "device/cpu/highway.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/aes/aes_simd.cpp"
#include <hwy/foreach_target.h>

#include "device/cpu/vectors.hpp"

KG_BEFORE_WIDE_CRYPTO();
namespace kerngauge::aes::HWY_NAMESPACE {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
namespace {

using namespace device::cpu::HWY_NAMESPACE;
using ops::Mode;
using V = Vector<std::uint64_t>;
constexpr auto d = tag<std::uint64_t>;

template <Mode M>
HWY_INLINE V middle_round(V x, V key) {
  return V{M == Mode::decrypt ? KG_WIDE(aesdec)(x.raw, key.raw) : KG_WIDE(aesenc)(x.raw, key.raw)};
}

template <Mode M>
HWY_INLINE V last_round(V x, V key) {
  return V{M == Mode::decrypt ? KG_WIDE(aesdeclast)(x.raw, key.raw)
                              : KG_WIDE(aesenclast)(x.raw, key.raw)};
}

/// Counters are kept as little-endian numbers, so that one addition steps them.
struct Counters {
  explicit Counters(const Run& run) {
    constexpr std::array<std::uint64_t, 2> low_half{~std::uint64_t{0}, 0};
    const V low = repeated(d, low_half.data());
    values = repeated(d, run.counter.data()) + (hn::ShiftRight<1>(hn::Iota(d, 0)) & low);
    step = hn::Set(d, vector_blocks) & low;
  }

  HWY_INLINE V next() {
    const V blocks = reversed(values);
    values += step;
    return blocks;
  }

  V values, step;
};

template <Mode M, std::size_t Count, bool PastCaches>
HWY_INLINE void encipher(const Keys& keys, unsigned rounds, Counters& counters,
                         const std::uint8_t* in, std::uint8_t* out) {
  V x[Count];
  V key = repeated(d, keys.round[0].data());
  for (std::size_t i = 0; i < Count; ++i)
    x[i] = key ^ (M == Mode::ctr ? counters.next() : load<std::uint64_t>(in + i * sizeof(V)));
  unsigned round = 1;
  do {
    key = repeated(d, keys.round[round].data());
    for (V& blocks : x) blocks = middle_round<M>(blocks, key);
  } while (++round < rounds);
  key = repeated(d, keys.round[rounds].data());
  for (std::size_t i = 0; i < Count; ++i) {
    // The last round ends by adding its key, so the text can be added to that beforehand.
    const V added = M == Mode::ctr ? key ^ load<std::uint64_t>(in + i * sizeof(V)) : key;
    store_or_stream<PastCaches>(last_round<M>(x[i], added), out + i * sizeof(V));
  }
}

template <Mode M, bool PastCaches>
void run_as(const Run& run) {
  constexpr std::size_t together = 8;
  const Keys& keys = run.keys;
  const unsigned rounds = run.rounds;
  const std::uint8_t* const in = run.in.data();
  std::uint8_t* const out = run.out.data();
  const std::size_t size = run.in.size();
  Counters counters(run);
  std::size_t at = 0;
  for (; size - at >= together * sizeof(V); at += together * sizeof(V)) {
    prefetch_ahead(in + at, together * sizeof(V));
    encipher<M, together, PastCaches>(keys, rounds, counters, in + at, out + at);
  }
  for (; size - at >= sizeof(V); at += sizeof(V))
    encipher<M, 1, false>(keys, rounds, counters, in + at, out + at);
  if (at < size) {
    std::array<std::uint8_t, sizeof(V)> rest{};
    std::memcpy(rest.data(), in + at, size - at);
    encipher<M, 1, false>(keys, rounds, counters, rest.data(), rest.data());
    std::memcpy(out + at, rest.data(), size - at);
  }
  if (PastCaches) hwy::FlushStream();
}

template <Mode M>
void run_in(const Run& run) {
  (run.past_caches ? run_as<M, true> : run_as<M, false>)(run);
}

void run_rounds(const Run& run) {
  if (run.mode == Mode::ctr) return run_in<Mode::ctr>(run);
  (run.mode == Mode::encrypt ? run_in<Mode::encrypt> : run_in<Mode::decrypt>)(run);
}

}  // namespace

constexpr Rounds rounds = run_rounds;
#else
constexpr Rounds rounds = nullptr;
#endif
}  // namespace kerngauge::aes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::aes {

Rounds vector_rounds() {
  using namespace device::cpu;
  if (!isa().wide_crypto) return nullptr;
  used(Means::vaes);
  return *KG_AT_LEVEL(used(isa().level), rounds);
}

}  // namespace kerngauge::aes
#endif
