// What it costs the host to start a kernel.
#include <cstring>

#include "measure/batch_workload.hpp"
#include "suites/link/launch.cl.hpp"
#include "suites/link/link.hpp"

namespace kerngauge::suites {
namespace {

constexpr std::uint32_t launches = 1000;

device::Program program() {
  return {.entry = "sign_in", .files = {embedded::suites_link_launch}, .block = 1};
}

std::unique_ptr<measure::Workload> prepare_launch(const Device& device, const Params& params,
                                                  std::uint64_t seed) {
  const auto key = static_cast<std::uint32_t>(seed << 16);
  const auto expected = [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
    for (std::size_t i = 0; i < out.size() / 4; ++i) {
      const auto word = static_cast<std::uint32_t>(first + i) ^ key;
      std::memcpy(&out[4 * i], &word, 4);
    }
  };
  const auto launch_all = [=, waits = results::says(params, "mode", "latency"),
                           kernel = &device.backend().kernel(program())](
                              const Buffer& /*in*/, const Buffer& out, const Stream& stream) {
    using device::by_value;
    const device::Region to = out.region();
    std::uint32_t index = 0;
    const device::Arguments arguments{to.memory, by_value(to.offset), by_value(index),
                                      by_value(key)};
    for (; index < launches; ++index) {
      stream.queue().launch(*kernel, 1, arguments);
      if (waits) stream.finish();
    }
  };
  return std::make_unique<measure::BatchWorkload>(
      device, seed,
      measure::Reference{.name = "each launch's own number",
                         .input = {0, 0},
                         .output = {4, 4ULL * launches},
                         .compute = expected,
                         .is_baseline = false},
      launch_all);
}

}  // namespace

Benchmark launch_benchmark() {
  return {.name = "link/launch",
          .summary = "kernels of one thread: each waited for, or all queued at once",
          .axes = {one_of("mode", {"latency", "throughput"})},
          .work = [](const DeviceInfo& /*device*/, const Params& params) -> measure::Work {
            return {.amount = launches,
                    .unit = "op/s",
                    .other_programs = {program()},
                    .hot_cache = true,
                    .is_latency = results::says(params, "mode", "latency")};
          },
          .prepare = prepare_launch,
          .on = On::kernels,
          .also_quick = [](auto&&...) { return std::vector<Params>{{{"mode", "throughput"}}}; }};
}

}  // namespace kerngauge::suites
