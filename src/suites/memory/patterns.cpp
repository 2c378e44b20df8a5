#include "suites/memory/patterns.hpp"

#include "measure/batch_workload.hpp"
#include "measure/random_data.hpp"
#include "measure/room.hpp"
#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/launch_axes.hpp"
#include "suites/memory/patterns.cl.hpp"
#include "suites/twins.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites {
namespace {

constexpr std::uint32_t row_threads = 256;
/// What a read of one element takes up in a cache, on most devices.
constexpr std::uint64_t cached_bytes = 64;
/// In shared memory, threads that lie this far apart read the same.
constexpr std::uint32_t distinct_threads = 1024;

bool reads_shared(const Params& params) { return results::says(params, "space", "shared"); }

struct Pattern {
  Pattern(bool is_random, const DeviceInfo& device, const Params& params)
      : gathers(is_random),
        shared(reads_shared(params)),
        access(static_cast<std::uint32_t>(results::number(params, "access"))),
        stride(static_cast<std::uint32_t>(number_or(params, "stride", 1))),
        offset(static_cast<std::uint32_t>(number_or(params, "offset", 0))) {
    // Places wrap round by a mask, so the table is rounded down to a power of two.
    bytes = std::bit_floor(results::number(params, "bytes"));
    const std::uint64_t repeated = 7ULL * 32 * access;
    const std::uint64_t most = std::bit_floor(shared ? device.local_bytes - repeated : 4 * GiB);
    if (bytes < 4 * KiB || bytes > most)
      throw Unsupported(fmt::format("this table has from 4096 to {} bytes", most));
    const std::uint64_t busy =
        std::uint64_t{device.compute_units} * (device.is_gpu ? 2048 : row_threads);
    if (shared) {
      loads = device.is_gpu ? 4096 : 256;
    } else if (gathers) {
      loads = device.is_gpu ? 128 : 1024;
    } else {
      const auto rows = static_cast<std::uint32_t>(bytes / access / stride / row_threads);
      loads = std::clamp(rows / 8 * 8, 8U, 32U);
    }
    // In a smaller table, threads that should lie apart would wrap round to the same places.
    const std::uint64_t reach = std::uint64_t{shared ? 32 : row_threads * loads} * stride * access;
    if (!gathers && bytes < reach) {
      throw Unsupported(
          fmt::format("this stride needs a table of at least {} bytes", std::bit_ceil(reach)));
    }
    threads = static_cast<std::uint32_t>(shared || gathers ? busy : bytes / reach * row_threads);

    const ops::Shape shape = shape_from(params);
    const unsigned block = block_threads(device, shape, 256);
    launch = {{.entry = "read_pattern",
               .files = {embedded::suites_memory_patterns},
               .macros = {{"WORDS", access / 4}, {"SHARED", shared}, {"GATHERS", gathers}},
               .block = block,
               .takes_smaller_blocks = true,
               .pool_bytes = shared ? static_cast<unsigned>(bytes + repeated) : 0},
              grid_for(shape, threads, block)};
  }

  [[nodiscard]] std::uint32_t mask() const {
    return static_cast<std::uint32_t>(bytes / access - 1);
  }

  /// One thread's sum, by the definition of each place.
  [[nodiscard]] std::uint32_t sum_of(const std::uint32_t* table, std::uint32_t thread) const {
    std::uint32_t random = thread;
    for (int i = 0; i < 2; ++i) random = (random ^ random >> 15 ^ 1) * 0x9e3779b1;
    std::uint32_t sum = 0;
    for (std::uint64_t k = 0; k < loads; ++k) {
      random = random * 1664525 + 1013904223;
      const std::uint64_t strided =
          shared ? std::uint64_t{thread} * stride + 32 * k
                 : ((std::uint64_t{thread} / row_threads * loads + k) * row_threads +
                    thread % row_threads) *
                       stride;
      const std::uint64_t place =
          gathers ? random * (bytes / access) >> 32 : (offset + strided) & mask();
      if (shared && !gathers && k % 8 == 4) sum *= 3;
      for (std::uint32_t w = 0; w < access / 4; ++w) sum += table[place * (access / 4) + w];
    }
    return sum;
  }

  /// What `cpu` runs in place of the kernel. It reads a row at a time, as a warp would.
  template <std::size_t Words>
  void read_rows(ConstByteSpan in, ByteSpan out) const {
    const auto* const table = reinterpret_cast<const std::array<std::uint32_t, Words>*>(in.data());
    const std::uint32_t last = mask();
    system::in_parallel(
        threads, row_threads,
        [&, step = stride, randomly = gathers](std::uint64_t first, std::uint64_t /*row*/) {
          std::array<std::uint32_t, row_threads> sums{};
          std::array<std::uint32_t, row_threads> states{};
          for (auto thread = static_cast<std::uint32_t>(first); std::uint32_t& state : states) {
            state = (thread ^ thread >> 15 ^ 1) * 0x9e3779b1;
            state = (state ^ state >> 15 ^ 1) * 0x9e3779b1;
            ++thread;
          }
          auto at = static_cast<std::uint32_t>(offset + first * loads * step);
          for (std::uint32_t k = 0; k < loads; ++k) {
            for (std::uint32_t t = 0; t < row_threads && !randomly; ++t, at += step) {
              for (const std::uint32_t word : table[at & last]) sums[t] += word;
            }
            for (std::uint32_t t = 0; t < row_threads && randomly; ++t) {
              states[t] = states[t] * 1664525 + 1013904223;
              for (const std::uint32_t word : table[states[t] * (last + 1ULL) >> 32])
                sums[t] += word;
            }
          }
          std::memcpy(&out[4 * first], sums.data(), sizeof sums);
        });
  }
  void operator()(ConstByteSpan in, ByteSpan out, auto... /*known*/) const {
    access == 4   ? read_rows<1>(in, out)
    : access == 8 ? read_rows<2>(in, out)
                  : read_rows<4>(in, out);
  }

  bool gathers, shared;
  std::uint32_t access, stride, offset;
  std::uint32_t loads = 0, threads = 0;
  std::uint64_t bytes = 0;
  device::Launch launch;
};

/// The rate counts only the bytes that the threads ask for, so its share of the limit shows the
/// waste.
measure::Work pattern_work(bool gathers, const DeviceInfo& device, const Params& params) {
  Pattern pattern(gathers, device, params);
  const std::uint64_t reads = std::uint64_t{pattern.threads} * pattern.loads;
  const auto wanted = static_cast<double>(reads * pattern.access);
  const bool rereads = gathers && pattern.bytes < 4 * std::max(device.cache_bytes, device.l3_bytes);
  if (pattern.shared) pattern.launch.cost.look_ups = wanted / 4;
  if (!pattern.shared && !rereads) pattern.launch.cost.memory_bytes = wanted;
  measure::Work work{.amount = wanted,
                     .unit = "B/s",
                     .launch = pattern.launch,
                     .hot_cache = pattern.shared || rereads,
                     .wants_clean_cache = device::runs_kernels(device),
                     .footprint = std::min(pattern.bytes, reads * cached_bytes)};
  if (pattern.bytes != results::number(params, "bytes"))
    work.notes.push_back(fmt::format("the table has {} bytes", pattern.bytes));
  return work;
}

std::unique_ptr<measure::Workload> prepare_pattern(bool gathers, const Device& device,
                                                   const Params& params, std::uint64_t seed) {
  const Pattern pattern(gathers, device.info(), params);
  measure::require_room(device.info(),
                        (device::works_in_host_memory(device.info()) ? 2 : 1) * pattern.bytes);
  const auto table = std::make_unique_for_overwrite<std::uint32_t[]>(pattern.bytes / 4);
  const std::span words(table.get(), pattern.bytes / 4);
  measure::random_fill_on_threads(seed, measure::Use::input, 0, system::writable_bytes_of(words));
  const auto sums = std::make_shared<std::vector<std::uint32_t>>(pattern.shared ? distinct_threads
                                                                                : pattern.threads);
  system::in_parallel(sums->size(), row_threads, [&](std::uint64_t first, std::uint64_t count) {
    for (auto t = static_cast<std::uint32_t>(first); t < first + count; ++t)
      (*sums)[t] = pattern.sum_of(table.get(), t);
  });
  const auto expected = [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
    for (std::uint64_t i = 0; i < out.size() / 4; ++i)
      std::memcpy(&out[4 * i], &(*sums)[(first + i) % sums->size()], 4);
  };
  return std::make_unique<measure::BatchWorkload>(
      device, seed,
      measure::Reference{.name = "the same sums on the CPU",
                         .input = {0, pattern.bytes},
                         .output = {4, 4ULL * pattern.threads},
                         .compute = expected,
                         .is_baseline = false},
      [=](const Buffer& in, const Buffer& out, const Stream& stream) {
        run_either(stream, pattern.launch, pattern, in, out, pattern.threads, pattern.loads,
                   pattern.mask(), pattern.stride, pattern.offset);
      });
}

std::vector<Params> pattern_sweep(bool gathers, const DeviceInfo& device, const Params& /*quick*/) {
  std::vector<Params> rows;
  for (const Params& space : {Params{}, {{"space", "shared"}}}) {
    vary(rows, "access", {4, 8, 16}, space);
    if (!gathers) vary(rows, "stride", {2, 3, 4, 8, 16, 32, 33, 64}, space);
  }
  if (gathers) vary_bytes(rows, default_bytes(device, 16 * MiB) / 2, 4);
  if (!gathers) vary(rows, "offset", {1, 2, 4, 8, 16, 32});
  return rows;
}

Benchmark declare_pattern(bool gathers, const char* name, const char* summary) {
  Axis bytes = bytes_axis(16, {});
  bytes.fallback = [](const DeviceInfo& device, const Params& params) -> Value {
    return reads_shared(params) ? 16 * KiB
                                : default_bytes(device, device.is_gpu ? 16 * MiB : 64 * MiB);
  };
  std::vector<Axis> axes{one_of("space", {"device", "shared"}, On::kernels), bytes,
                         power_of_two_axis("access", 4, 16, always(std::uint64_t{4}))};
  if (!gathers) {
    axes.push_back({.name = "stride", .most = 4096, .fallback = always(std::uint64_t{1})});
    axes.push_back(
        {.name = "offset", .least = 0, .most = 4096, .fallback = always(std::uint64_t{0})});
  }
  return {.name = name,
          .summary = summary,
          .axes = without(with_launch_axes(std::move(axes)), {"isa"}),
          .sweep = std::bind_front(pattern_sweep, gathers),
          .work = std::bind_front(pattern_work, gathers),
          .prepare = std::bind_front(prepare_pattern, gathers),
          .is_quick = false};
}

}  // namespace

Catalog pattern_benchmarks() {
  return {
      declare_pattern(false, "memory/stride",
                      "neighbouring threads read `access` bytes, `stride` elements apart"),
      declare_pattern(true, "memory/gather", "each thread reads `access` bytes at random places")};
}

}  // namespace kerngauge::suites
