#include "suites/memory/native_caches.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <kerngauge/error.hpp>

#include "device/cpu/caches.hpp"
#include "device/cpu/cpu.hpp"
#include "measure/batch_workload.hpp"
#include "measure/random_data.hpp"
#include "suites/memory/memory_simd.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites::native {
namespace {

using results::number;

/// In chunks. It is odd, and far enough that threads do not follow each other.
constexpr std::uint64_t stride = 40503;

/// Where the system tells no size, a modest one.
std::uint64_t cache_bytes(unsigned level) {
  const auto& [l1, l2, l3] = device::cpu::caches();
  if (level == 3) return l3;
  return level == 1 ? std::max(l1, 32 * KiB) : std::max(l2, 256 * KiB);
}

/// One more than whole rounds, so that a sum tells where it began.
std::uint64_t chunks_a_sum(std::uint64_t bytes) {
  return std::max(bytes, 16 * MiB) / chunk_bytes + 1;
}

std::uint64_t sums_for(const Params& params) { return 16 * number(params, "threads"); }

}  // namespace

std::uint64_t default_set(unsigned level) {
  if (level == 1) return 16 * KiB;
  const std::uint64_t wanted =
      std::max(4 * cache_bytes(level - 1), level == 2 ? cache_bytes(2) / 4 : 0);
  const std::uint64_t size = std::bit_floor(std::max(cache_bytes(level), chunk_bytes));
  return std::min(std::bit_floor(wanted), size / 2 > cache_bytes(level - 1) ? size / 2 : size);
}

measure::Work reread_work(unsigned level, const DeviceInfo& /*device*/, const Params& params) {
  const std::uint64_t bytes = number(params, "bytes");
  if (cache_bytes(level) == 0) throw Unsupported("the system tells of no L3");
  if (!std::has_single_bit(bytes) || bytes < chunk_bytes || bytes > cache_bytes(level)) {
    throw Unsupported(fmt::format("this level's working set is a power of two from {} to {} bytes",
                                  chunk_bytes, std::bit_floor(cache_bytes(level))));
  }
  measure::Work work{
      .amount = static_cast<double>(sums_for(params) * chunks_a_sum(bytes) * chunk_bytes),
      .unit = "B/s",
      .hot_cache = true};
  if (level > 1 && bytes <= cache_bytes(level - 1))
    work.warnings = {
        fmt::format("L{} holds this working set, so the rate is not L{}'s", level - 1, level)};
  return work;
}

std::unique_ptr<measure::Workload> prepare_reread(const Device& device, const Params& params,
                                                  std::uint64_t seed) {
  const Bytes set = measure::random_bytes(seed, measure::Use::input, number(params, "bytes"));
  const std::uint64_t chunks = chunks_a_sum(set.size());
  std::vector<std::uint32_t> by_chunk(set.size() / chunk_bytes);
  for (std::size_t at = 0; at < set.size(); at += 4)
    by_chunk[at / chunk_bytes] += system::value_at<std::uint32_t>(&set[at]);
  const auto expected = [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
    for (std::uint64_t i = 0; i < out.size() / 4; ++i) {
      std::uint32_t sum = 0;
      for (std::uint64_t chunk = 0; chunk < chunks; ++chunk)
        sum += by_chunk[((first + i) * stride + chunk) & (by_chunk.size() - 1)];
      std::memcpy(&out[4 * i], &sum, 4);
    }
  };
  return std::make_unique<measure::BatchWorkload>(
      device, seed,
      measure::Reference{.name = "the same sums, a word at a time",
                         .input = {0, 0},
                         .output = {4, 4 * sums_for(params)},
                         .compute = expected,
                         .is_baseline = false},
      [chunks, in = Buffer(device, set)](const Buffer& /*none*/, const Buffer& out,
                                         const Stream& /*stream*/) {
        reread(device::cpu::bytes(in.region()), device::cpu::bytes(out.region()), stride, chunks);
      });
}

}  // namespace kerngauge::suites::native
