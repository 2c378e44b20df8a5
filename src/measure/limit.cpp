#include "measure/limit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace kerngauge::measure {
namespace {

/// Results a clock from one SM, by NVIDIA's guides; 0 where they do not say. A fused multiply-add
/// is one result. `clmad` is not in them, and was measured.
struct Architecture {
  unsigned capability;
  double look_ups, logic, clmad, f16, f32, f64, tensor_16;
};

// clang-format off
constexpr std::array<Architecture, 14> architectures{{
    { 70, 32, 64,  0, 128,  64, 32,  512},
    { 72, 32, 64,  0, 128,  64,  0,  512},
    { 75, 16, 64,  0, 128,  64,  2,  512},
    { 80, 32, 64,  0, 256,  64, 32, 1024},
    { 86, 32, 64,  0, 128, 128,  2,  512},
    { 87, 32, 64,  0,   0, 128,  2,    0},
    { 88, 32, 64,  0,   0,   0,  0,    0},
    { 89, 32, 64,  0, 128, 128,  2,  512},
    { 90, 32, 64, 32, 256, 128, 64, 2048},
    {100, 32,  0,  0, 128, 128, 64,    0},
    {103, 32,  0,  0, 128, 128,  2,    0},
    {110, 32,  0,  0,   0, 128,  2,    0},
    {120, 32,  0,  0, 128, 128,  2,  512},
    {121, 32,  0,  0, 128, 128,  2,  512}}};
// clang-format on

std::pair<const char*, double> rate_of(const Architecture& sm, device::Unit unit) {
  using enum device::Unit;
  switch (unit) {
    case f16:
      return {"f16 results", sm.f16};
    case f32:
      return {"f32 results", sm.f32};
    case f64:
      return {"f64 results", sm.f64};
    // Both integer pipes can add.
    case i32_add:
      return {"integer sums", sm.capability != 0 ? 128 : 0};
    case i32_multiply:
      return {"integer products", sm.capability != 0 ? 64 : 0};
    case special_function:
      return {"special functions", sm.capability != 0 ? 16 : 0};
    case tensor_32:
      return {"tensor products", sm.tensor_16 / 2};
    case tensor_16:
      return {"tensor products", sm.tensor_16};
    default:
      return {"tensor products", 2 * sm.tensor_16};
  }
}

}  // namespace

std::optional<Bound> least_time(const DeviceInfo& device, const device::Cost& cost,
                                bool hot_cache) {
  const auto* const known =
      std::ranges::find(architectures, device.compute_capability, &Architecture::capability);
  const Architecture sm = known == architectures.end() ? Architecture{} : *known;
  std::optional<Bound> slowest;
  // False if the work needs the unit and its speed is not known.
  const auto take = [&](double count, double per_s, const std::string& basis) {
    if (count > 0 && per_s > 0 && (!slowest || Seconds(count / per_s) > slowest->time))
      slowest = {Seconds(count / per_s), basis};
    return count <= 0 || per_s > 0;
  };
  const auto on_units = [&](double count, const std::pair<const char*, double>& unit) {
    return take(count, unit.second * device.compute_units * device.clock_hz,
                fmt::format("{}: {} a clock on {} SMs at {:.0f} MHz", unit.first, unit.second,
                            device.compute_units, device.clock_hz / 1e6));
  };
  const bool all_known =
      on_units(cost.look_ups, {"shared-memory look-ups", sm.look_ups}) &&
      on_units(cost.logic_ops, {"logic operations", sm.logic}) &&
      on_units(cost.carryless_ops, {"carry-less multiplies", sm.clmad}) &&
      on_units(cost.unit_ops, rate_of(sm, cost.unit)) &&
      take(cost.memory_bytes - (hot_cache ? static_cast<double>(device.cache_bytes) : 0),
           device.memory_bytes_per_s,
           fmt::format("device memory: {:.0f} GB/s", device.memory_bytes_per_s / 1e9));
  return all_known ? slowest : std::nullopt;
}

}  // namespace kerngauge::measure
