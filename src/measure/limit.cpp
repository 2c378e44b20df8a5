#include "measure/limit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace kerngauge::measure {
namespace {

/// Results a clock from one SM. Turing's shared memory, and what follows Hopper, differ.
struct Architecture {
  unsigned first_capability, last_capability;
  double look_ups, logic_ops;
  double carryless_ops = 0;  ///< NVIDIA does not state it; 0 where it has not been measured.
};

constexpr std::array architectures{Architecture{70, 72, 32, 64}, Architecture{80, 89, 32, 64},
                                   Architecture{90, 90, 32, 64, 32}};

}  // namespace

std::optional<Bound> least_time(const DeviceInfo& device, const device::Cost& cost,
                                bool hot_cache) {
  const auto* const known = std::ranges::find_if(architectures, [&](const Architecture& a) {
    return a.first_capability <= device.compute_capability &&
           device.compute_capability <= a.last_capability;
  });
  const double unit_clocks_per_s = device.compute_units * device.clock_hz;
  if (known == architectures.end() || unit_clocks_per_s <= 0 || device.memory_bytes_per_s <= 0) {
    return std::nullopt;
  }
  if (cost.carryless_ops > 0 && known->carryless_ops == 0) return std::nullopt;

  const auto on_units = [&](const char* what, double count, double per_clock) {
    return Bound{Seconds(count > 0 ? count / per_clock / unit_clocks_per_s : 0),
                 fmt::format("{}: {} a clock on {} SMs at {:.0f} MHz", what, per_clock,
                             device.compute_units, device.clock_hz / 1e6)};
  };
  const double from_memory =
      cost.memory_bytes - (hot_cache ? static_cast<double>(device.cache_bytes) : 0);
  Bound slowest = std::ranges::max(
      {on_units("shared-memory look-ups", cost.look_ups, known->look_ups),
       on_units("logic operations", cost.logic_ops, known->logic_ops),
       on_units("carry-less multiplies", cost.carryless_ops, known->carryless_ops),
       Bound{Seconds(from_memory / device.memory_bytes_per_s),
             fmt::format("device memory: {:.0f} GB/s", device.memory_bytes_per_s / 1e9)}},
      {}, &Bound::time);
  if (slowest.time.count() <= 0) return std::nullopt;
  return slowest;
}

}  // namespace kerngauge::measure
