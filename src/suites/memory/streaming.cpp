#include "suites/memory/streaming.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "device/cpu/isa.hpp"
#include "measure/batch_workload.hpp"
#include "measure/comparison.hpp"
#include "measure/random_data.hpp"
#include "suites/arith/chains.hpp"
#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/launch_axes.hpp"
#include "suites/memory/memory.cl.hpp"
#include "suites/memory/memory_simd.hpp"
#include "suites/twins.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites {
namespace {

using measure::BatchWorkload;
using measure::Reference;
using native::span_bytes;
using ops::Launch;
using results::number;

/// Its products are exact, so a processor with no fused multiply-add has the same results.
constexpr float triad_scale = 0.25F;

template <class T>
T load(ConstByteSpan bytes, std::size_t index) {
  return system::value_at<T>(&bytes[index * sizeof(T)]);
}

void store(ByteSpan bytes, std::size_t index, auto value) {
  std::memcpy(&bytes[index * sizeof value], &value, sizeof value);
}

/// Well past a processor's last cache.
std::uint64_t array_bytes(const DeviceInfo& device) {
  return default_bytes(
      device,
      device.is_gpu ? 16 * MiB : std::max(32 * MiB, 4 * device.l3_bytes / device.compute_units));
}

/// A read is so short that writing back the flush's lines would show in 1 GiB.
std::uint64_t read_bytes(const DeviceInfo& device) {
  const bool roomy = device.is_gpu && device.max_buffer_bytes >= 16 * GiB;
  return array_bytes(device) * (roomy ? 4 : 1);
}

using Prepared = std::pair<Reference, BatchWorkload::Operation>;

Prepared prepare_read(const Launch& launch, std::uint64_t bytes, std::uint64_t /*seed*/) {
  const auto sums = [](std::uint64_t /*first*/, ConstByteSpan in, ByteSpan out) {
    for (std::size_t span = 0; span * span_bytes < in.size(); ++span) {
      std::uint32_t sum = 0;
      const std::size_t end = std::min(in.size(), (span + 1) * span_bytes) / 4;
      for (std::size_t i = span * span_bytes / 4; i < end; ++i) sum += load<std::uint32_t>(in, i);
      store(out, span, sum);
    }
  };
  return {{"the same sums on the CPU",
           {span_bytes, bytes},
           {4, 4 * divide_up(bytes, span_bytes)},
           sums},
          [=](const Buffer& in, const Buffer& out, const Stream& stream) {
            run_either(stream, launch, native::read_all, in, out, bytes / 16);
          }};
}

Prepared prepare_write(const Launch& launch, std::uint64_t bytes, std::uint64_t seed) {
  const auto key = load<std::uint32_t>(measure::random_bytes(seed, measure::Use::key, 4), 0);
  const auto hashes = [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
    for (std::uint64_t i = 0; i < out.size() / 16; ++i) {
      auto word = static_cast<std::uint32_t>(first + i + ((first + i) >> 32) + key);
      for (std::size_t w = 0; w < 4; ++w)
        store(out, 4 * i + w, word = (word ^ word >> 15) * 0x9e3779b1);
    }
  };
  return {{"the same words on the CPU", {0, 0}, {16, bytes}, hashes},
          [=](const Buffer& /*in*/, const Buffer& out, const Stream& stream) {
            run_either(stream, launch, native::write_all, out, bytes / 16, key);
          }};
}

Prepared prepare_copy(const Launch& launch, std::uint64_t bytes, std::uint64_t /*seed*/) {
  return {measure::copy_reference(bytes),
          [=](const Buffer& in, const Buffer& out, const Stream& stream) {
            run_either(stream, launch, native::copy_all, in, out, bytes / 16);
          }};
}

Prepared prepare_triad(const Launch& launch, std::uint64_t bytes, std::uint64_t seed) {
  const auto triad = [](std::uint64_t /*first*/, ConstByteSpan in, ByteSpan out) {
    const std::size_t count = out.size() / 4;
    for (std::size_t i = 0; i < count; ++i)
      store(out, i, std::fma(triad_scale, load<float>(in, count + i), load<float>(in, i)));
  };
  const auto from_one_to_two = [=](unsigned operand, std::uint64_t first, ByteSpan items) {
    measure::random_fill(seed, measure::Use::input, operand * bytes + 4 * first, items);
    for (std::size_t i = 0; i < items.size() / 4; ++i)
      store(items, i, load<std::uint32_t>(items, i) >> 9 | 0x3f800000);
  };
  const Reference reference{.name = "fma on the CPU",
                            .input = {4, bytes},
                            .output = {4, bytes},
                            .compute = triad,
                            .operands = 2,
                            .fill = from_one_to_two};
  return {reference, [=](const Buffer& in, const Buffer& out, const Stream& stream) {
            run_either(stream, launch, native::triad, reference.operand(in, 0),
                       reference.operand(in, 1), out, bytes / 16, triad_scale);
          }};
}

struct Pass {
  const char* name;
  const char* summary;
  const char* entry;
  unsigned arrays;
  Prepared (*prepare)(const Launch& launch, std::uint64_t bytes, std::uint64_t seed);
  bool only_reads = false;
  bool driver_can = false;
};

/// `operands` is the energy suite's axis.
bool is_on_zeros(const Params& params) { return results::says(params, "operands", "zeros"); }

Launch launch_of(const Pass& pass, const DeviceInfo& device, const Params& params) {
  const std::uint64_t bytes = number(params, "bytes");
  const ops::Shape shape = shape_from(params);
  const unsigned block = block_threads(device, shape, pass.only_reads ? 512 : 1024);
  Launch launch{{.entry = pass.entry,
                 .files = {embedded::suites_memory_memory},
                 .block = block,
                 .takes_smaller_blocks = true},
                grid_for(shape, bytes, 16ULL * block),
                {.memory_bytes = static_cast<double>(pass.arrays * bytes)}};
  if (pass.prepare == prepare_write)
    launch.program.macros = {{"FACTOR", is_on_zeros(params) ? 0 : 0x9e3779b1}};
  if (pass.only_reads) {
    launch.program.macros = {{"SPAN_QUADS", span_bytes / 16}};
    launch.program.pool_bytes = 4 * block;
    launch.grid = grid_for(shape, bytes, span_bytes);
  }
  return launch;
}

Benchmark declare(const Pass& pass) {
  std::vector<Axis> axes{bytes_axis(16, pass.only_reads ? read_bytes : array_bytes)};
  if (pass.driver_can) axes.push_back(one_of("by", {"kernel", "driver"}));
  return {.name = std::string("memory/") + pass.name,
          .summary = pass.summary,
          .axes = with_launch_axes(std::move(axes)),
          .sweep =
              [=](const DeviceInfo& device, const Params& /*quick*/) {
                std::vector<Params> rows;
                vary_bytes(rows, array_bytes(device), 16);
                if (pass.driver_can) rows.push_back({{"by", "driver"}});
                return rows;
              },
          .work = [=](const DeviceInfo& device, const Params& params) -> measure::Work {
            const Launch launch = launch_of(pass, device, params);
            if (!results::says(params, "by", "driver"))
              return {launch.cost.memory_bytes, "B/s", launch};
            return {.amount = launch.cost.memory_bytes, .unit = "B/s", .queued_cost = launch.cost};
          },
          .prepare =
              [=](const Device& device, const Params& params, std::uint64_t seed) {
                auto [reference, operation] = pass.prepare(launch_of(pass, device.info(), params),
                                                           number(params, "bytes"), seed);
                reference.is_baseline = false;
                if (is_on_zeros(params)) {
                  reference.fill = [](unsigned, std::uint64_t, ByteSpan items) {
                    std::ranges::fill(items, 0);
                  };
                  reference.compute = [](std::uint64_t, ConstByteSpan, ByteSpan out) {
                    std::ranges::fill(out, 0);
                  };
                  reference.scope = measure::zeros_scope;
                }
                if (results::says(params, "by", "driver")) {
                  operation = [](const Buffer& in, const Buffer& out, const Stream& stream) {
                    device::cpu::used(device::cpu::Means::memcpy);  // Read only for rows on `cpu`.
                    stream.copy(in, out);
                  };
                }
                return std::make_unique<BatchWorkload>(device, seed, std::move(reference),
                                                       std::move(operation));
              }};
}

Chains roofline_chains(const DeviceInfo& device, const Params& params) {
  const auto fmas = static_cast<unsigned>(number(params, "fmas"));
  const unsigned steps = std::gcd(fmas, device.is_gpu ? 64U : 8U);
  return {.type = Type::f32,
          .arithmetic = Arithmetic::fma,
          .chunks = divide_up(number(params, "bytes"), chunk_bytes(device, Type::f32)),
          .chunks_a_thread = device.is_gpu ? 2U : 4U,
          .steps = steps,
          .iterations = fmas / steps,
          .shape = shape_from(params)};
}

}  // namespace

Catalog streaming_benchmarks() {
  return {declare({.name = "read",
                   .summary = "sums an array",
                   .entry = "read_all",
                   .arrays = 1,
                   .prepare = prepare_read,
                   .only_reads = true}),
          declare({"write", "fills an array with a hash", "write_all", 1, prepare_write}),
          declare({.name = "copy",
                   .summary = "copies an array; bytes read and written both count",
                   .entry = "copy_all",
                   .arrays = 2,
                   .prepare = prepare_copy,
                   .driver_can = true}),
          declare({"triad", "a + s b over two arrays of f32, into a third", "triad", 3,
                   prepare_triad})};
}

Benchmark roofline_benchmark() {
  return {.name = "memory/roofline",
          .summary = "reads an f32, does `fmas` on it and writes it: a quarter as many ops a byte",
          .axes = with_launch_axes(
              {bytes_axis(16, array_bytes),
               {.name = "fmas", .most = 4096, .fallback = always(std::uint64_t{64})}}),
          .sweep =
              [](const DeviceInfo& /*device*/, const Params& /*quick*/) {
                std::vector<Params> rows;
                vary(rows, "fmas", {1, 2, 4, 8, 16, 32, 48, 64, 96, 128, 256, 512, 1024});
                return rows;
              },
          .work =
              [](const DeviceInfo& device, const Params& params) {
                return chains_work(device, roofline_chains(device, params));
              },
          .prepare =
              [](const Device& device, const Params& params, std::uint64_t seed) {
                return prepare_chains(device, roofline_chains(device.info(), params), seed);
              }};
}

}  // namespace kerngauge::suites
