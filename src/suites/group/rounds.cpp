// The host's side of rounds.cl, and the same rounds on the CPU as the reference.
#include <fmt/format.h>

#include <kerngauge/error.hpp>
#include <numeric>

#include "measure/batch_workload.hpp"
#include "ops/launching.hpp"
#include "suites/axes.hpp"
#include "suites/group/collective.hpp"
#include "suites/group/rounds.cl.hpp"
#include "suites/launch_axes.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites::group {
namespace {

struct Rounds {
  Rounds(Kind kind, const DeviceInfo& device, const Params& params)
      : collective(kind, params),
        in_block(results::says(params, "scope", "block")),
        rounds(static_cast<std::uint32_t>(8 * number_or(params, "iterations", 32))) {
    if (!device::runs_kernels(device))
      throw Unsupported("a processor has no warps or blocks; set scope=device");
    const bool by_driver = results::says(params, "by", "driver");
    if (by_driver && device.opencl_c_version < 200)
      throw Unsupported("only OpenCL C 2.0 and later has such functions of its own");
    const ops::Shape shape = shape_from(params);
    const unsigned block = block_threads(device, shape, 256);
    count = std::max<std::uint64_t>(
                results::number(params, "bytes") / collective.value_bytes / block, 1) *
            block;
    launch = {collective.program("group_rounds", embedded::suites_group_rounds, block),
              grid_for(shape, count, block)};
    launch.program.macros.insert(launch.program.macros.end(),
                                 {{"KIND", static_cast<int>(collective.kind)},
                                  {"IN_BLOCK", in_block},
                                  {"BY_DRIVER", by_driver}});
    if (by_driver)
      launch.program.options = {fmt::format("-cl-std=CL{}.0", device.opencl_c_version / 100)};
  }

  Collective collective;
  bool in_block;
  std::uint32_t rounds;
  std::uint64_t count = 0;
  device::Launch launch;
};

/// The values of one group, after all the rounds.
template <class Type>
std::vector<Type> after_rounds(const Rounds& plan, std::vector<Type> keys, auto combine) {
  std::vector<Type> values = keys;
  std::vector<Type> results(keys.size());
  for (std::uint32_t round = 0; round < plan.rounds; ++round) {
    if (plan.collective.kind == Kind::scan) {
      std::partial_sum(values.begin(), values.end(), results.begin(), combine);
    } else if (plan.collective.kind == Kind::reduce) {
      std::ranges::fill(results,
                        std::accumulate(values.begin() + 1, values.end(), values[0], combine));
    } else if (plan.collective.kind == Kind::broadcast) {
      std::ranges::fill(results, values[std::size_t{37} * (round % 8) % values.size()]);
    } else {
      results = values;
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      keys[i] += results[i];
      values[i] ^= keys[i];
    }
  }
  return values;
}

}  // namespace

measure::Work rounds_work(Kind kind, const DeviceInfo& device, const Params& params) {
  const Rounds plan(kind, device, params);
  measure::Work work{.amount = static_cast<double>(plan.count) * plan.rounds,
                     .unit = "op/s",
                     .launch = plan.launch,
                     .hot_cache = true};
  if (!plan.in_block && !results::says(params, "by", "driver") && !device::takes_ptx(device))
    work.notes.emplace_back("values pass through local memory, not by shuffles");
  return work;
}

std::unique_ptr<measure::Workload> prepare_rounds(Kind kind, const Device& device,
                                                  const Params& params, std::uint64_t seed) {
  const Rounds plan(kind, device.info(), params);
  // Only the compiled kernel knows the size of a sub-group, so a launch on no values asks it.
  const Buffer told(device, sizeof(std::uint32_t));
  ops::enqueue(Stream::default_of(device), plan.launch, told, told, told, std::uint64_t{0}, 0U);
  const auto width = system::value_at<std::uint32_t>(told.download().data());
  if (width == 0) {
    throw Unsupported(
        fmt::format("the driver has no {} functions", plan.in_block ? "work-group" : "sub-group"));
  }
  if (plan.launch.program.block % width != 0)
    throw Unsupported(
        fmt::format("the driver's functions need a block that is a multiple of {}", width));

  const std::uint64_t group_bytes = std::uint64_t{width} * plan.collective.value_bytes;
  const auto expected = [=](std::uint64_t /*first*/, ConstByteSpan in, ByteSpan out) {
    plan.collective.visited([&](auto zero, auto combine) {
      std::vector<decltype(zero)> keys(width);
      for (std::size_t at = 0; at < in.size(); at += group_bytes) {
        std::memcpy(keys.data(), &in[at], group_bytes);
        std::memcpy(&out[at], after_rounds(plan, keys, combine).data(), group_bytes);
      }
    });
  };
  const measure::Items groups{group_bytes, plan.count * plan.collective.value_bytes};
  return std::make_unique<measure::BatchWorkload>(
      device, seed,
      measure::Reference{.name = "the same rounds on the CPU",
                         .input = groups,
                         .output = groups,
                         .compute = expected,
                         .scope = results::says(params, "by", "driver") && !plan.in_block
                                      ? std::optional(fmt::format("in sub-groups of {}", width))
                                      : std::nullopt,
                         .is_baseline = false},
      [=](const Buffer& in, const Buffer& out, const Stream& stream) {
        ops::enqueue(stream, plan.launch, in, out, told, plan.count, plan.rounds);
      });
}

}  // namespace kerngauge::suites::group
