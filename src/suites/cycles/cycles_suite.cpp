#include "suites/cycles/cycles_suite.hpp"

#include <kerngauge/error.hpp>

#include "measure/batch_workload.hpp"
#include "suites/arith/tensor.hpp"
#include "suites/axes.hpp"
#include "suites/cycles/cycles.cl.hpp"
#include "suites/cycles/native_chains.hpp"
#include "suites/launch_axes.hpp"
#include "suites/twins.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites {
namespace cycles {
namespace {

constexpr std::uint32_t steps_an_iteration = 1024;

struct Latency {
  [[nodiscard]] bool is_arithmetic() const { return instruction <= Instruction::ffma; }

  [[nodiscard]] std::uint64_t usual_iterations() const { return is_arithmetic() ? 1024 : 256; }

  /// Why the device cannot run it, or null if it can.
  [[nodiscard]] const char* obstacle(const DeviceInfo& device) const {
    if (instruction == Instruction::shuffle && !device::takes_ptx(device))
      return "shuffles are timed only on NVIDIA's GPUs of sm_61 or later";
    if (instruction == Instruction::mma && !has_tensor_cores(TensorType::bf16, device))
      return "this instruction takes an NVIDIA GPU of sm_80 or later";
    if (instruction == Instruction::ffma && !device::runs_kernels(device) &&
        !has_fused_multiply_add())
      return "this processor has no fused multiply-add";
    return nullptr;
  }

  /// Compilers take seconds over many barriers on a processor, and over many loads on a GPU. A
  /// load takes long enough to hide the loop's own instructions.
  [[nodiscard]] std::uint32_t unroll_on(const DeviceInfo& device) const {
    if (!device.is_gpu) return instruction == Instruction::barrier ? 2 : 16;
    return instruction == Instruction::lds ? 256 : steps_an_iteration;
  }

  [[nodiscard]] ChainShape shape(const DeviceInfo& device, const Params& params) const {
    // A processor would run a warp's threads one after another.
    const unsigned warp = device.is_gpu ? 32 : 1;
    const unsigned threads =
        instruction == Instruction::barrier ? block_threads(device, shape_from(params), 256) : warp;
    auto steps =
        static_cast<std::uint32_t>(steps_an_iteration * results::number(params, "iterations"));
    if (ends_at_its_start(instruction, steps)) steps += steps_an_iteration;
    return {threads, steps, unroll_on(device)};
  }

  [[nodiscard]] device::Launch launch(const DeviceInfo& device, const Params& params) const {
    const auto [threads, steps, unroll] = shape(device, params);
    return {{.entry = std::string("cycles_") + name,
             .files = {embedded::suites_cycles_cycles},
             .macros = {{"UNROLL", unroll},
                        {"PLACES", places_a_lane},
                        {"INDEXED", results::says(params, "address", "index")}},
             .block = threads,
             .pool_bytes = 4 * threads * (instruction == Instruction::lds ? places_a_lane : 1)}};
  }

  [[nodiscard]] measure::Work work(const DeviceInfo& device, const Params& params) const {
    if (const char* why = obstacle(device)) throw Unsupported(why);
    measure::Work work{.amount = static_cast<double>(shape(device, params).steps),
                       .unit = "op/s",
                       .launch = launch(device, params),
                       .hot_cache = true,
                       .is_latency = true};
    // On a GPU, a launch's few microseconds are about 1% of a chain of that length.
    if (results::number(params, "iterations") < usual_iterations() / 8)
      work.warnings.emplace_back(
          "the launch's own time is a part of so short a chain's; raise iterations");
    return work;
  }

  [[nodiscard]] std::unique_ptr<measure::Workload> prepare(const Device& device,
                                                           const Params& params,
                                                           std::uint64_t seed) const {
    const ChainShape own = shape(device.info(), params);
    const Chain chain = chain_of(instruction, own, seed);
    return std::make_unique<measure::BatchWorkload>(
        device, seed,
        measure::Reference{.name = "the same chain on the CPU",
                           .input = {0, 0},
                           .output = {4, 4 * chain.out.size()},
                           .compute =
                               [=](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
                                 std::memcpy(out.data(), &chain.out[first], out.size());
                               },
                           .is_baseline = false},
        [steps = own.steps, native = std::bind_front(run_native_chain, instruction),
         kernel = launch(device.info(), params), in = Buffer(device, system::bytes_of(chain.in))](
            const Buffer& /*none*/, const Buffer& out, const Stream& stream) {
          run_either(stream, kernel, native, in, out, steps);
        });
  }

  Instruction instruction;
  const char* name;
  const char* summary;
};

Benchmark declare(const Latency& latency) {
  Benchmark benchmark{
      .name = std::string("cycles/") + latency.name,
      .summary = latency.summary,
      .axes = {{.name = "iterations",
                .most = 1U << 14,
                .fallback = always(latency.usual_iterations())}},
      .work = std::bind_front(&Latency::work, latency),
      .prepare = std::bind_front(&Latency::prepare, latency),
      .on = latency.is_arithmetic() ? On::any : On::kernels,
      .has_hardware = [=](const DeviceInfo& device) { return latency.obstacle(device) == nullptr; },
      .is_quick = latency.instruction == Instruction::lds};
  if (latency.instruction == Instruction::barrier) {
    benchmark.axes.push_back(block_axis());
    benchmark.sweep = [](const DeviceInfo& device, const Params& /*quick*/) {
      std::vector<Params> rows;
      for (std::uint64_t block = 32; block <= std::min(device.max_block_threads, 1024U); block *= 2)
        vary(rows, "block", {block});
      return rows;
    };
  } else if (latency.instruction == Instruction::lds) {
    benchmark.axes.push_back(one_of("address", {"index", "offset"}));
    benchmark.axes.back().wide = {"offset"};
  }
  return benchmark;
}

}  // namespace
}  // namespace cycles

Catalog cycles_suite() {
  using cycles::declare;
  using enum cycles::Instruction;
  return {
      declare({fadd, "fadd", "the latency of an addition in f32"}),
      declare({fmul, "fmul", "the latency of a multiplication in f32"}),
      declare({ffma, "ffma", "the latency of a fused multiply-add in f32"}),
      declare({shuffle, "shuffle", "the latency of a shuffle between the lanes of a warp"}),
      declare({barrier, "barrier", "the latency of a barrier among `block` threads"}),
      declare({lds, "lds", "the latency of a load from shared or local memory"}),
      declare({mma, "mma", "the latency of a tensor core's product of 16 x 16 and 16 x 8 halves"})};
}

}  // namespace kerngauge::suites
