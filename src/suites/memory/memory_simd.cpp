// Each pass goes a line or more at a time. Large outputs are written past the caches, which would
// otherwise read every line before it is written.
#include "suites/memory/memory_simd.hpp"

#include <bit>
#include <cstring>

#include "device/cpu/caches.hpp"
#include "device/cpu/highway.hpp"
#include "system/bytes.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "suites/memory/memory_simd.cpp"
#include <hwy/foreach_target.h>

#include "device/cpu/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace kerngauge::suites::native::HWY_NAMESPACE {
namespace {

using namespace device::cpu::HWY_NAMESPACE;
using V = Vector<std::uint32_t>;
constexpr auto d = tag<std::uint32_t>;

/// Enough that each load's addition has its own register to wait for.
struct Sums {
  HWY_INLINE Sums() {
    for (V& sum : parts) sum = hn::Zero(d);
  }
  HWY_INLINE void add_chunk(const std::uint8_t* from) {
#pragma GCC unroll 32
    for (std::size_t i = 0; i < chunk_bytes / sizeof(V); ++i)
      parts[i % 8] += load<std::uint32_t>(from + i * sizeof(V));
  }
  [[nodiscard]] HWY_INLINE std::uint32_t total() const {
    V all = hn::Zero(d);
    for (const V sum : parts) all += sum;
    return hn::GetLane(hn::SumOfLanes(d, all));
  }

  V parts[8];
};

/// A source gives the output's next four vectors, and can give any of its words.
constexpr std::size_t step_bytes = 4 * sizeof(V);

struct Copy {
  HWY_INLINE void vectors(std::uint64_t at, V* x) const {
    prefetch_ahead(in + at, step_bytes);
    for (std::size_t i = 0; i < 4; ++i) x[i] = load<std::uint32_t>(in + at + i * sizeof(V));
  }
  [[nodiscard]] std::uint32_t word(std::uint64_t at) const {
    return system::value_at<std::uint32_t>(in + at);
  }

  const std::uint8_t* in;
};

struct Triad {
  HWY_INLINE void vectors(std::uint64_t at, V* x) const {
    prefetch_ahead(a + at, step_bytes);
    prefetch_ahead(b + at, step_bytes);
    for (std::size_t i = 0; i < 4; ++i, at += sizeof(V))
      x[i] = hn::BitCast(
          d, hn::MulAdd(hn::Set(tag<float>, scale), load<float>(b + at), load<float>(a + at)));
  }
  [[nodiscard]] std::uint32_t word(std::uint64_t at) const {
    return std::bit_cast<std::uint32_t>(scale * system::value_at<float>(b + at) +
                                        system::value_at<float>(a + at));
  }

  const std::uint8_t* a;
  const std::uint8_t* b;
  float scale;
};

/// The four words of a quad each hash the one before, and the first its place.
struct Hashes {
  static constexpr std::uint32_t factor = 0x9e3779b1;

  HWY_INLINE void vectors(std::uint64_t at, V* x) const {
    V last = hn::Set(d, start(at));
#if HWY_TARGET != HWY_SCALAR
    // The quad that the transposition makes of each lane.
    const V lane = hn::Iota(d, 0);
    last += (lane & hn::Set(d, 3)) * hn::Set(d, vector_blocks) + hn::ShiftRight<2>(lane);
#endif
    for (std::size_t i = 0; i < 4; ++i)
      x[i] = last = (last ^ hn::ShiftRight<15>(last)) * hn::Set(d, factor);
#if HWY_TARGET != HWY_SCALAR
    transpose_4x4(x);
#endif
  }
  [[nodiscard]] std::uint32_t word(std::uint64_t at) const {
    std::uint32_t last = start(at);
    for (std::size_t i = 0; i <= at % 16 / 4; ++i) last = (last ^ last >> 15) * factor;
    return last;
  }
  [[nodiscard]] std::uint32_t start(std::uint64_t at) const {
    return static_cast<std::uint32_t>(at / 16 + (at / 16 >> 32) + key);
  }

  std::uint32_t key;
};

template <bool PastCaches, class Source>
void fill_from(const Source source, const Part part) {
  std::uint64_t at = part.first;
  for (; part.end - at >= step_bytes; at += step_bytes) {
    V x[4];
    source.vectors(at, x);
    for (std::size_t i = 0; i < 4; ++i)
      store_or_stream<PastCaches>(x[i], part.out + at + i * sizeof(V));
  }
  for (; at < part.end; at += 4) {
    const std::uint32_t word = source.word(at);
    std::memcpy(part.out + at, &word, 4);
  }
  if (PastCaches) hwy::FlushStream();
}

template <class Source>
void fill(const Source& source, const Part& part) {
  (part.past_caches ? fill_from<true, Source> : fill_from<false, Source>)(source, part);
}

}  // namespace

void write_part(const Part& part, std::uint32_t key) { fill(Hashes{key}, part); }
void copy_part(const Part& part, const std::uint8_t* in) { fill(Copy{in}, part); }
void triad_part(const Part& part, const std::uint8_t* a, const std::uint8_t* b, float scale) {
  fill(Triad{a, b, scale}, part);
}

std::uint32_t sum_of(ConstByteSpan in) {
  Sums sums;
  std::size_t at = 0;
  for (; in.size() - at >= chunk_bytes; at += chunk_bytes) {
    prefetch_ahead(&in[at], chunk_bytes);
    sums.add_chunk(&in[at]);
  }
  std::uint32_t total = sums.total();
  for (; at < in.size(); at += 4) total += system::value_at<std::uint32_t>(&in[at]);
  return total;
}

std::uint32_t sum_round(ConstByteSpan set, std::uint64_t first, std::uint64_t chunks) {
  Sums sums;
  std::uint64_t at = first * chunk_bytes % set.size();
  for (std::uint64_t left = chunks * chunk_bytes; left != 0; at = 0) {
    const std::uint64_t size = std::min(left, set.size() - at);
    left -= size;
#pragma GCC unroll 4
    for (const std::uint8_t *from = &set[at], *end = from + size; from != end; from += chunk_bytes)
      sums.add_chunk(from);
  }
  return sums.total();
}

}  // namespace kerngauge::suites::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::suites::native {
namespace {

constexpr std::uint64_t part_bytes = 512 * KiB;

device::cpu::Level level() { return device::cpu::used(device::cpu::isa().level); }

void in_parts(ByteSpan out, const auto& fill, const auto&... arguments) {
  const bool past_caches = device::cpu::outgrows_caches(out.size()) &&
                           reinterpret_cast<std::uintptr_t>(out.data()) % 64 == 0;
  system::in_parallel(out.size(), part_bytes, [&](std::uint64_t first, std::uint64_t size) {
    fill({out.data(), first, first + size, past_caches}, arguments...);
  });
}

void put(ByteSpan words, std::uint64_t i, std::uint32_t word) {
  std::memcpy(&words[4 * i], &word, 4);
}

}  // namespace

void read_all(ConstByteSpan in, ByteSpan out, std::uint64_t /*quads*/) {
  const auto sum = KG_AT_LEVEL(level(), sum_of);
  system::in_parallel(in.size(), part_bytes, [&](std::uint64_t first, std::uint64_t size) {
    for (std::uint64_t at = first; at < first + size; at += span_bytes)
      put(out, at / span_bytes, sum(in.subspan(at, std::min(span_bytes, in.size() - at))));
  });
}

void write_all(ByteSpan out, std::uint64_t /*quads*/, std::uint32_t key) {
  in_parts(out, KG_AT_LEVEL(level(), write_part), key);
}

void copy_all(ConstByteSpan in, ByteSpan out, std::uint64_t /*quads*/) {
  in_parts(out, KG_AT_LEVEL(level(), copy_part), in.data());
}

void triad(ConstByteSpan a, ConstByteSpan b, ByteSpan out, std::uint64_t /*quads*/, float scale) {
  in_parts(out, KG_AT_LEVEL(level(), triad_part), a.data(), b.data(), scale);
}

void chase(ConstByteSpan in, ByteSpan out, std::uint32_t at, std::uint32_t loads) {
  device::cpu::used(device::cpu::Level::portable);
  std::uint32_t sum = 0;
  for (std::uint32_t done = 0; done < loads; ++done)
    sum += at = system::value_at<std::uint32_t>(in.data() + at);
  put(out, 0, at);
  put(out, 1, sum);
}

void reread(ConstByteSpan set, ByteSpan sums, std::uint64_t stride, std::uint64_t chunks) {
  const auto sum = KG_AT_LEVEL(level(), sum_round);
  system::in_parallel(sums.size() / 4, 1, [&](std::uint64_t i, std::uint64_t /*one*/) {
    put(sums, i, sum(set, i * stride, chunks));
  });
}

}  // namespace kerngauge::suites::native
#endif
