#include "suites/math/loop.hpp"

#include <fmt/format.h>

#include "measure/pool.hpp"
#include "suites/math/evaluator.hpp"
#include "suites/math/loop.cl.hpp"
#include "suites/twins.hpp"

namespace kerngauge::suites::math {
namespace {

/// 2^64 over the golden ratio: its multiples differ in every bit.
constexpr Bits stride = 0x9e3779b97f4a7c15;
/// MPFR judges every step of every chain.
constexpr unsigned most_chains = 512;

/// The most low bits that can change without taking `start` out of its interval or its binade.
Bits mask_for(const Format& format, const Interval& interval, Bits start) {
  Bits mask = format.fraction_mask();
  while (!interval.holds(format.rank(start & ~mask)) || !interval.holds(format.rank(start | mask)))
    mask >>= 1;
  return mask;
}

std::vector<Arguments> masks_for(const Inputs& inputs, std::vector<Arguments> starts) {
  for (Arguments& start : starts) {
    for (const std::size_t a : {0, 1})
      start[a] = mask_for(inputs.format, inputs.range.timed[a], start[a]);
  }
  return starts;
}

}  // namespace

LoopPlan::LoopPlan(const Variant& variant, const DeviceInfo& device, const ops::Shape& shape,
                   bool is_latency)
    : latency(is_latency), width(variant.width) {
  const bool single = variant.format.is_f32();
  // A processor's compiler turns the threads of a block into vectors, or overlaps them.
  chains = latency || variant.native ? 1
                                     : std::max((!device.is_gpu ? 2
                                                 : single       ? 8
                                                                : 4) /
                                                    width,
                                                1U);
  unroll = latency && device.is_gpu ? 8 : 1;
  block = latency ? 1 : ops::block_threads(device, shape, 256);
  grid = latency ? 1
                 : shape.grid.value_or(device.compute_units *
                                       divide_up(device.is_gpu ? 2048 : 512, block));
  items = static_cast<std::uint32_t>(
      measure::pool_size(most_chains + 1, most_chains / (chains * width)));
  // A millisecond for a GPU's fastest function. f64 may be 64 times slower to begin with.
  const unsigned calls_a_thread = latency          ? 1U << 15
                                  : !device.is_gpu ? 1U << 10
                                  : single         ? 1U << 14
                                                   : 1U << 11;
  // The processor's own vectors take no longer than single numbers.
  visits = std::max(calls_a_thread / (chains * (variant.native ? 1 : width) * steps), 1U);
}

double LoopPlan::calls() const {
  return static_cast<double>(threads()) * visits * chains * (latency ? 1 : width) * steps;
}

device::Launch LoopPlan::launch(const Variant& variant) const {
  device::Program program = variant.program("loop", embedded::suites_math_loop, block);
  program.macros.insert(
      program.macros.end(),
      {{"CHAINS", chains}, {"ITEMS", items}, {"UNROLL", unroll}, {"LATENCY", latency}});
  return {program,
          grid,
          {.unit = device::Unit::special_function,
           .unit_ops = latency ? 0 : calls() * variant.special_functions}};
}

Loop::Loop(const Device& device, const LoopPlan& plan, const Inputs& inputs)
    : plan_(plan),
      format_(inputs.format),
      starts_(inputs.timed(std::size_t{plan.chains} * plan.items * plan.width)),
      masks_(masks_for(inputs, starts_)),
      in_(device, packed(format_, device_layout(inputs.function->arity()))),
      sums_(device, plan.threads() * format_.bytes, inputs.seed) {}

std::vector<Bits> Loop::device_layout(unsigned arity) const {
  const std::size_t each = starts_.size() / plan_.chains;
  std::vector<Bits> all;
  for (std::size_t first = 0; first < starts_.size(); first += each) {
    for (unsigned a = 0; a < arity; ++a) {
      for (const auto* part : {&starts_, &masks_}) {
        for (const Arguments& arguments : std::span(*part).subspan(first, each))
          all.push_back(arguments[a]);
      }
    }
  }
  return all;
}

void Loop::enqueue(const Stream& stream, const Variant& variant, const device::Launch& launch,
                   const Buffer& out, std::uint32_t visits, std::uint32_t turns,
                   bool is_replay) const {
  const auto natively = [&](ConstByteSpan from, ByteSpan to, const auto&... /*as here*/) {
    loop_natively(
        *variant.native,
        {plan_.items, plan_.latency, from.data(), to.data(), visits, turns, stride, is_replay},
        std::uint64_t{launch.grid} * plan_.block);
  };
  run_either(stream, launch, natively, in_, out, visits, turns, packed(format_, {&stride, 1}),
             std::uint32_t{is_replay});
}

void Loop::launch(const Variant& variant, const Stream& stream) const {
  enqueue(stream, variant, plan_.launch(variant), sums_.data(), plan_.visits,
          LoopPlan::steps / plan_.unroll, false);
}

std::vector<Call> Loop::replay(const Variant& variant, const Stream& stream) const {
  const device::Launch launch{plan_.launch(variant).program,
                              static_cast<unsigned>(divide_up(plan_.items, plan_.block))};
  const std::size_t each = starts_.size();
  const std::size_t turn_bytes = plan_.unroll * each * format_.bytes;
  const Buffer out(stream.device(), LoopPlan::steps * each * format_.bytes);
  stream.fill(out, 0xa5);
  for (std::uint32_t turn = 0; turn < LoopPlan::steps / plan_.unroll; ++turn)
    enqueue(stream, variant, launch, out.slice(turn * turn_bytes, turn_bytes), 1, turn + 1, true);
  stream.finish();

  const std::vector<Bits> results = unpacked(format_, out.download());
  std::vector<Call> calls;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Bits noise =
        (i / each + 1) * stride ^ (plan_.latency && i >= each ? results[i - each] : 0);
    const Arguments& start = starts_[i % each];
    const Arguments& mask = masks_[i % each];
    calls.push_back({{start[0] ^ (noise & mask[0]), start[1] ^ (noise & mask[1])}, results[i]});
  }
  return calls;
}

results::Check Loop::check(std::span<const Call> replayed, const Stream& stream) const {
  std::vector<Bits> by_item(plan_.items);
  for (std::size_t i = 0; i < replayed.size(); ++i)
    by_item[i / plan_.width % plan_.items] += replayed[i].result;
  std::vector<Bits> by_start(plan_.items);
  for (std::size_t start = 0; start < plan_.items; ++start) {
    const std::size_t last_item = (start + plan_.visits - 1) % plan_.items;
    by_start[start] = replayed[replayed.size() - (plan_.items - last_item) * plan_.width].result;
    for (std::size_t visit = 0; visit < plan_.visits; ++visit)
      by_start[start] += by_item[(start + visit) % plan_.items];
  }

  stream.finish();
  results::Check check{
      .checked = plan_.threads(), .total = plan_.threads(), .stray_bytes = sums_.stray_bytes()};
  for (std::int64_t thread = 0; const Bits got : unpacked(format_, sums_.data().download())) {
    const Bits expected = by_start[thread % plan_.items] & format_.all_ones();
    if (got != expected && ++check.wrong <= results::Check::most_mismatches)
      check.mismatches.push_back(
          {thread, "a thread's checksum", fmt::format("{:x}", expected), fmt::format("{:x}", got)});
    ++thread;
  }
  return check;
}

}  // namespace kerngauge::suites::math
