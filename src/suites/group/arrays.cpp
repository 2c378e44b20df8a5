// The host's side of arrays.cl, and its reference.
#include <kerngauge/error.hpp>
#include <numeric>

#include "device/cpu/cpu.hpp"
#include "measure/batch_workload.hpp"
#include "measure/random_data.hpp"
#include "measure/room.hpp"
#include "ops/launching.hpp"
#include "suites/axes.hpp"
#include "suites/group/arrays.cl.hpp"
#include "suites/group/collective.hpp"
#include "suites/launch_axes.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::group {
namespace {

/// The reference keeps the running total at the start of each such stretch.
constexpr std::uint64_t stretch_bytes = 64 * KiB;

struct WholeArray {
  WholeArray(Kind kind, const DeviceInfo& device, const Params& params)
      : collective(kind, params),
        bytes(results::number(params, "bytes")),
        count(bytes / collective.value_bytes) {
    if (results::says(params, "by", "driver"))
      throw Unsupported("no driver has such a function for a whole array; set scope=warp or block");
    if (!device::runs_kernels(device)) return;
    constexpr std::array entries{"group_reduce", "group_scan", "group_broadcast"};
    const ops::Shape shape = shape_from(params);
    if (kind == Kind::scan && shape.grid)
      throw Unsupported("a scan has a block for each tile, and takes no `grid`");
    const unsigned block = block_threads(device, shape, 1024);
    const std::uint64_t rows = number_or(params, "loads",
                                         !device.is_gpu       ? 2
                                         : kind == Kind::scan ? 8
                                                              : 4);
    tiles = divide_up(bytes, 16 * rows * block);
    if (kind == Kind::scan && tiles >= 1U << 29) throw Unsupported("a scan takes up to 2^29 tiles");
    launch = {collective.program(entries[static_cast<std::size_t>(kind)],
                                 embedded::suites_group_arrays, block),
              kind == Kind::scan ? static_cast<unsigned>(tiles)
                                 : grid_for(shape, tiles, kind == Kind::reduce ? 2 : 1)};
    launch.program.macros.emplace_back("ROWS", rows);
    std::uint64_t ahead = device.cache_bytes / 8;
    launch.program.macros.emplace_back("TILES_AHEAD", ahead / (16 * rows * block));
    launch.program.resident_blocks = device.is_gpu && rows <= 8 ? std::max(1024 / block, 1U) : 1;
  }

  [[nodiscard]] std::uint64_t in_bytes() const {
    return collective.kind == Kind::broadcast ? collective.value_bytes : bytes;
  }
  [[nodiscard]] std::uint64_t out_bytes() const {
    return collective.kind == Kind::reduce ? collective.value_bytes : bytes;
  }

  /// The input's bytes from `at` on. A running minimum of random values would soon stop changing,
  /// so for that they drift downward.
  template <class Type>
  [[nodiscard]] std::vector<Type> values_at(std::uint64_t seed, std::uint64_t at,
                                            std::uint64_t size) const {
    std::vector<Type> values(size / sizeof(Type));
    measure::random_fill(seed, measure::Use::input, at, system::writable_bytes_of(values));
    if (collective.kind != Kind::scan || !collective.is_minimum) return values;
    const std::uint64_t step =
        std::max<std::uint64_t>(std::numeric_limits<Type>::max() / (count + 64), 1);
    for (std::uint64_t left = count - at / sizeof(Type); Type & value : values)
      value = static_cast<Type>(--left * step + value % (64 * step));
    return values;
  }

  Collective collective;
  std::uint64_t bytes, count, tiles = 0;
  device::Launch launch;
};

template <class Type>
measure::Reference reference_of(const WholeArray& array, std::uint64_t seed, auto combine) {
  const auto values_at = std::bind_front(&WholeArray::values_at<Type>, array, seed);
  const auto running =
      std::make_shared<std::vector<Type>>(divide_up(array.in_bytes(), stretch_bytes));
  system::in_parallel(array.in_bytes(), stretch_bytes, [&](std::uint64_t at, std::uint64_t size) {
    const std::vector<Type> values = values_at(at, size);
    (*running)[at / stretch_bytes] =
        std::accumulate(values.begin() + 1, values.end(), values[0], combine);
  });
  std::partial_sum(running->begin(), running->end(), running->begin(), combine);

  measure::Reference reference{.name = "the same on the CPU, in order",
                               .input = {0, array.in_bytes()},
                               .output = {sizeof(Type), array.out_bytes()},
                               .is_baseline = false};
  if (array.collective.kind != Kind::scan) {
    reference.compute = [=](std::uint64_t /*first*/, ConstByteSpan /*in*/, ByteSpan out) {
      for (std::size_t at = 0; at < out.size(); at += sizeof(Type))
        std::memcpy(&out[at], &running->back(), sizeof(Type));
    };
    if (array.collective.is_minimum)
      reference.scope = "a minimum shows only that the least value was read";
    return reference;
  }
  reference.input = reference.output;
  reference.fill = [=](unsigned /*operand*/, std::uint64_t first, ByteSpan items) {
    std::memcpy(items.data(), values_at(first * sizeof(Type), items.size()).data(), items.size());
  };
  reference.compute = [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
    const std::uint64_t stretch = first * sizeof(Type) / stretch_bytes;
    const std::uint64_t skipped = first * sizeof(Type) % stretch_bytes;
    std::vector<Type> values = values_at(stretch * stretch_bytes, skipped + out.size());
    if (stretch != 0) values[0] = combine((*running)[stretch - 1], values[0]);
    std::partial_sum(values.begin(), values.end(), values.begin(), combine);
    std::memcpy(out.data(), &values[skipped / sizeof(Type)], out.size());
  };
  return reference;
}

measure::BatchWorkload::Operation operation_of(const WholeArray& array, const Device& device) {
  if (!device::runs_kernels(device.info())) {
    return [=](const Buffer& in, const Buffer& out, const Stream& /*stream*/) {
      run_natively(array.collective, device::cpu::bytes(in.region()),
                   device::cpu::bytes(out.region()));
    };
  }
  const std::uint64_t value_bytes = array.collective.value_bytes;
  if (array.collective.kind == Kind::scan) {
    return [=, board = Buffer(device, 16 + 2 * value_bytes * array.tiles)](
               const Buffer& in, const Buffer& out, const Stream& stream) {
      stream.fill(board, 0);
      ops::enqueue(stream, array.launch, in, out, array.count, board);
    };
  }
  if (array.collective.kind == Kind::broadcast) {
    return [=](const Buffer& in, const Buffer& out, const Stream& stream) {
      ops::enqueue(stream, array.launch, in, out, array.count);
    };
  }
  return [=, parts = Buffer(device, value_bytes * array.launch.grid),
          last = device::Launch{.program = array.launch.program, .starts_early = true}](
             const Buffer& in, const Buffer& out, const Stream& stream) {
    ops::enqueue(stream, array.launch, in, parts, array.count);
    ops::enqueue(stream, last, parts, out, std::uint64_t{array.launch.grid});
  };
}

}  // namespace

measure::Work array_work(Kind kind, const DeviceInfo& device, const Params& params) {
  WholeArray array(kind, device, params);
  array.launch.cost.memory_bytes = static_cast<double>(array.in_bytes() + array.out_bytes());
  // A reduction writes nothing, so it would otherwise pay for writing back the flush's lines.
  return {.amount = array.launch.cost.memory_bytes,
          .unit = "B/s",
          .launch = array.launch,
          .wants_clean_cache = kind == Kind::reduce && device::runs_kernels(device)};
}

std::unique_ptr<measure::Workload> prepare_array(Kind kind, const Device& device,
                                                 const Params& params, std::uint64_t seed) {
  const WholeArray array(kind, device.info(), params);
  measure::require_room(device.info(), array.in_bytes() + array.out_bytes());
  return std::make_unique<measure::BatchWorkload>(
      device, seed, array.collective.visited([&](auto zero, auto combine) {
        return reference_of<decltype(zero)>(array, seed, combine);
      }),
      operation_of(array, device));
}

}  // namespace kerngauge::suites::group
