#include "suites/energy/base_power.hpp"

#include "measure/energy/estimates.hpp"
#include "system/sizes.hpp"

namespace kerngauge::suites {
namespace {

using measure::energy::Window;

constexpr std::uint64_t levels = 3;

// In the meter's ticks. A change of load shows in two.
constexpr int warming = 15;
constexpr int level_settling = 2;
constexpr int level_length = 3;

/// On zeros the device warms least, so its leakage bends the line least.
Params shaped(std::uint64_t block, std::uint64_t grid, std::uint64_t iterations) {
  return {{"operands", "zeros"}, {"iterations", iterations}, {"block", block}, {"grid", grid}};
}

}  // namespace

std::vector<Params> BasePower::cases(const DeviceInfo& device) {
  std::vector<Params> all;
  // Each warp keeps a quarter of a compute unit busy.
  for (std::uint64_t warps = 1; warps <= levels; ++warps)
    all.push_back(shaped(32 * warps, device.compute_units, 1536 / warps));
  // None is at the full rate, where heat bends the line.
  for (const std::uint64_t sixteenths : {1, 6, 12})
    all.push_back(shaped(256, divide_up(device.compute_units * sixteenths, 16), 512));
  return all;
}

BasePower::BasePower(const Benchmark& fma, Loads& loads) {
  for (const Params& params : cases(loads.device())) loads_.push_back(loads.add(fma, params));
}

void BasePower::estimate(measure::energy::Session& session, results::Energy& energy) const {
  // The way up mirrors the way down, so that warming cancels.
  std::vector<std::size_t> order;
  for (std::size_t level = levels; level-- > 0;) order.insert(order.end(), {level, levels + level});
  for (std::size_t i = order.size(); i-- > 0;) order.push_back(order[i]);

  session.run(loads_.back(), 0, warming);
  std::vector<measure::energy::Stretch> stretches;
  for (const std::size_t load : order) {
    session.share_done = static_cast<double>(stretches.size()) / static_cast<double>(order.size());
    stretches.push_back(session.run(loads_[load], level_settling, level_length));
  }

  const measure::energy::Trace trace = session.trace();
  std::array<std::vector<Window>, 2> by_method;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Window window = trace.window(stretches[i]);
    if (!is_capped(window, energy.power_cap)) by_method[order[i] / levels].push_back(window);
  }
  energy.base_by_occupancy = intercept(by_method[0]);
  energy.base_by_blocks = intercept(by_method[1]);
  energy.base_watts = measure::energy::pooled(energy.base_by_occupancy, energy.base_by_blocks);
}

}  // namespace kerngauge::suites
