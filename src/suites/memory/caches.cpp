#include "suites/memory/caches.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <kerngauge/error.hpp>
#include <numeric>
#include <random>

#include "measure/batch_workload.hpp"
#include "measure/random_data.hpp"
#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/launch_axes.hpp"
#include "suites/memory/memory.cl.hpp"
#include "suites/memory/memory_simd.hpp"
#include "suites/memory/native_caches.hpp"
#include "suites/twins.hpp"
#include "system/memory.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites {
namespace {

using measure::BatchWorkload;
using ops::Launch;
using results::number;

/// As memory.cl numbers them.
enum class Level : std::uint8_t { shared, l1, l2, l3 };

/// In quads. It keeps a warp on whole lines, and is far enough that blocks do not follow each
/// other.
constexpr std::uint32_t stride = 32 * 40503;

/// OpenCL tells no size for L1, and on a processor calls the last cache its own.
std::uint64_t most_bytes(Level level, const DeviceInfo& device) {
  if (level == Level::l2) return std::clamp(device.cache_bytes, 128 * KiB, GiB);
  return level == Level::shared ? device.local_bytes : 256 * KiB;
}

std::uint64_t default_set(Level level, const DeviceInfo& device) {
  if (level != Level::l2) return std::bit_floor(std::min(16 * KiB, most_bytes(level, device)));
  return device.is_gpu ? std::bit_floor(most_bytes(level, device) / 4) : 128 * KiB;
}

std::uint32_t loads_of(Level level, const DeviceInfo& device, const Params& params) {
  if (results::find(params, "iterations") != nullptr)
    return 8 * static_cast<std::uint32_t>(number(params, "iterations"));
  return level != Level::l2 && device.is_gpu ? 8192 : 2048;
}

Launch reread_launch(Level level, const DeviceInfo& device, const Params& params) {
  const std::uint64_t bytes = number(params, "bytes");
  if (!std::has_single_bit(bytes) || bytes < 512 || bytes > most_bytes(level, device)) {
    throw Unsupported(fmt::format("this level's working set is a power of two from 512 to {} bytes",
                                  std::bit_floor(most_bytes(level, device))));
  }
  const ops::Shape shape = shape_from(params);
  const unsigned block = block_threads(device, shape, 256);
  return {{.entry = "reread",
           .files = {embedded::suites_memory_memory},
           .macros = {{"LEVEL", static_cast<int>(level)}},
           .block = block,
           .pool_bytes = level == Level::shared ? static_cast<unsigned>(bytes) : 0},
          shape.grid.value_or(device.compute_units * divide_up(1024, block))};
}

measure::Work reread_work(Level level, const DeviceInfo& device, const Params& params) {
  Launch launch = reread_launch(level, device, params);
  const double bytes = 16.0 * loads_of(level, device, params) * launch.grid * launch.program.block;
  // L1 is the same memory as shared, on NVIDIA's GPUs. L2's speed is not published.
  if (level != Level::l2) launch.cost.look_ups = bytes / 4;
  return {.amount = bytes, .unit = "B/s", .launch = launch, .hot_cache = true};
}

std::unique_ptr<measure::Workload> prepare_reread(Level level, const Device& device,
                                                  const Params& params, std::uint64_t seed) {
  const Launch launch = reread_launch(level, device.info(), params);
  const std::uint32_t loads = loads_of(level, device.info(), params);
  const bool zeros = results::says(params, "operands", "zeros");
  const std::uint64_t bytes = number(params, "bytes");
  const Bytes set = zeros ? Bytes(bytes) : measure::random_bytes(seed, measure::Use::input, bytes);
  const auto mask = static_cast<std::uint32_t>(set.size() / 16 - 1);
  std::vector<std::uint32_t> words(set.size() / 4);
  std::memcpy(words.data(), set.data(), set.size());
  std::vector<std::uint32_t> quads(set.size() / 16);
  for (std::size_t i = 0; i < words.size(); ++i) quads[i / 4] += words[i];

  // Threads that start at the same quad have the same sum.
  const std::uint64_t threads = std::uint64_t{launch.grid} * launch.program.block;
  std::vector<std::uint32_t> sums(std::min<std::uint64_t>(threads, quads.size()));
  system::in_parallel(sums.size(), 1024, [&](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t load = 0; load < loads; ++load) {
      for (std::uint64_t i = first; i < first + count; ++i)
        sums[i] += quads[(i + load * stride) & mask];
    }
  });
  const auto expected = [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
    for (std::uint64_t i = 0; i < out.size() / 4; ++i)
      std::memcpy(&out[4 * i], &sums[(first + i) & mask], 4);
  };
  return std::make_unique<BatchWorkload>(
      device, seed,
      measure::Reference{.name = "the same sums on the CPU",
                         .input = {0, 0},
                         .output = {4, 4 * threads},
                         .compute = expected,
                         .scope = zeros ? std::optional(measure::zeros_scope) : std::nullopt,
                         .is_baseline = false},
      [=, in = Buffer(device, set)](const Buffer& /*none*/, const Buffer& out,
                                    const Stream& stream) {
        ops::enqueue(stream, launch, in, out, mask, stride, loads);
      });
}

/// A kernel's threads and a processor's read in such different orders that they share nothing.
struct Rereading {
  std::function<std::uint64_t(const DeviceInfo&)> default_set;
  decltype(Benchmark::work) work;
  decltype(Benchmark::prepare) prepare;
};

Rereading rereading_on(const DeviceInfo& device, Level level) {
  if (device::runs_kernels(device)) {
    return {std::bind_front(default_set, level), std::bind_front(reread_work, level),
            std::bind_front(prepare_reread, level)};
  }
  const auto number = static_cast<unsigned>(level);
  return {[=](const DeviceInfo&) { return native::default_set(number); },
          std::bind_front(native::reread_work, number), native::prepare_reread};
}

Benchmark declare(Level level, const char* name, const char* summary, On on = On::any) {
  constexpr std::array by_level{Resource::shared, Resource::l1, Resource::l2, Resource::l3};
  const Resource resource = by_level[static_cast<std::size_t>(level)];
  const auto size = [=](const DeviceInfo& device) {
    return rereading_on(device, level).default_set(device);
  };
  return {.name = name,
          .summary = summary,
          .axes = with_shape_axes({bytes_axis(16, size)}),
          .work =
              [=](const DeviceInfo& device, const Params& params) {
                measure::Work work = rereading_on(device, level).work(device, params);
                work.cost_tells_draws = false;
                // Another level may serve a working set of another size.
                if (level == Level::shared || number(params, "bytes") == size(device))
                  work.rereads = resource;
                return work;
              },
          .prepare =
              [=](const Device& device, const Params& params, std::uint64_t seed) {
                return rereading_on(device.info(), level).prepare(device, params, seed);
              },
          .on = on,
          .has_hardware =
              [=](const DeviceInfo& device) { return level != Level::l3 || device.l3_bytes != 0; },
          .probes = resource};
}

constexpr std::uint64_t line_bytes = 128;
/// Enough that one launch goes round any set that an L2 holds, and a tenth of a second beyond it.
constexpr std::uint32_t chase_loads = 1U << 18;

std::uint64_t past_the_caches(const DeviceInfo& device) {
  return std::min(std::bit_ceil(std::max({4 * device.cache_bytes, 4 * device.l3_bytes, 64 * MiB})),
                  default_bytes(device, GiB));
}

Launch chase_launch() {
  return {{.entry = "chase", .files = {embedded::suites_memory_memory}, .block = 1}};
}

measure::Work chase_work(const DeviceInfo& /*device*/, const Params& params) {
  const std::uint64_t bytes = number(params, "bytes");
  if (bytes < 2 * line_bytes || bytes > 2 * GiB)
    throw Unsupported("a chase's working set is from 256 bytes to 2 GiB");
  return {.amount = chase_loads,
          .unit = "op/s",
          .launch = chase_launch(),
          .hot_cache = true,
          .is_latency = true};
}

/// The lines form one cycle in random order. Each launch goes on from where the last one ended, or
/// a large set would be no larger than the part that one launch visits.
std::unique_ptr<measure::Workload> prepare_chase(const Device& device, const Params& params,
                                                 std::uint64_t seed) {
  struct Cycle {
    std::vector<std::uint32_t> places;
    std::uint64_t end = 0;
  };
  const auto cycle = std::make_shared<Cycle>();
  const std::uint64_t lines = number(params, "bytes") / line_bytes;
  const Buffer in(device, lines * line_bytes);
  for (std::uint64_t line = 0; line < lines; ++line)
    cycle->places.push_back(static_cast<std::uint32_t>(line * line_bytes));
  std::shuffle(cycle->places.begin(), cycle->places.end(), std::mt19937_64(seed));
  const auto memory = system::host_bytes(in.size());
  const ByteSpan set(memory.get(), in.size());
  std::ranges::fill(set, 0);
  for (std::uint64_t i = 0; i < lines; ++i)
    std::memcpy(&set[cycle->places[i]], &cycle->places[(i + 1) % lines], 4);
  in.upload(set);

  const auto expected = [=](std::uint64_t /*first*/, ConstByteSpan /*in*/, ByteSpan out) {
    std::array<std::uint32_t, 2> last_and_sum{cycle->places[cycle->end % lines]};
    for (std::uint64_t i = 0; i < chase_loads; ++i)
      last_and_sum[1] += cycle->places[(cycle->end - i) % lines];
    std::memcpy(out.data(), last_and_sum.data(), out.size());
  };
  return std::make_unique<BatchWorkload>(
      device, seed,
      measure::Reference{.name = "the same walk on the CPU",
                         .input = {0, 0},
                         .output = {8, 8},
                         .compute = expected,
                         .is_baseline = false},
      [=](const Buffer& /*none*/, const Buffer& out, const Stream& stream) {
        run_either(stream, chase_launch(), native::chase, in, out,
                   cycle->places[cycle->end % lines], chase_loads);
        cycle->end += chase_loads;
      });
}

}  // namespace

Catalog cache_benchmarks() {
  return {
      declare(Level::l1, "memory/l1",
              "every thread rereads a working set of `bytes` that L1 holds"),
      declare(Level::l2, "memory/l2", "the same through L2"),
      declare(Level::l3, "memory/l3", "the same through a processor's L3", On::cpu),
      declare(Level::shared, "memory/shared", "the same in shared or local memory", On::kernels)};
}

Benchmark latency_benchmark() {
  return {.name = "memory/latency",
          .summary = "one thread follows a random cycle through the lines of `bytes`",
          .axes = {bytes_axis(16, past_the_caches)},
          .sweep =
              [](const DeviceInfo& device, const Params& /*quick*/) {
                std::vector<Params> rows;
                vary_bytes(rows, past_the_caches(device), 2);
                return rows;
              },
          .work = chase_work,
          .prepare = prepare_chase};
}

}  // namespace kerngauge::suites
