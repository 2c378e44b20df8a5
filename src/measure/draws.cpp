#include "measure/draws.hpp"

#include "system/sizes.hpp"

namespace kerngauge::measure {
namespace {

using results::Resource;

std::optional<Resource> resource_of(device::Unit unit) {
  using enum device::Unit;
  for (const auto& [known, resource] : {std::pair(f16, Resource::f16),
                                        {f32, Resource::f32},
                                        {f64, Resource::f64},
                                        {i32_add, Resource::i32_add},
                                        {i32_multiply, Resource::i32_multiply}}) {
    if (unit == known) return resource;
  }
  return std::nullopt;
}

/// The nearest level that could serve a good part of so much data, if that is L3 or memory.
std::optional<Resource> level_of(const DeviceInfo& device, double bytes) {
  const auto outgrows = [&](std::uint64_t cache) {
    return bytes >= 4 * static_cast<double>(cache);
  };
  // A device that reports no L3 may be silent about its last cache.
  if (outgrows(std::max(device.cache_bytes, device.l3_bytes != 0 ? device.l3_bytes : 16 * MiB)))
    return Resource::memory;
  if (device.l3_bytes != 0 && outgrows(std::max(device.cache_bytes, MiB))) return Resource::l3;
  return std::nullopt;
}

}  // namespace

std::vector<results::Draw> draws_of(const DeviceInfo& device, const Work& work, double seconds) {
  std::vector<results::Draw> draws;
  const auto add = [&](std::optional<Resource> resource, double amount) {
    if (resource && amount > 0) draws.push_back({*resource, amount / seconds});
  };
  add(work.rereads, work.amount);
  if (!work.cost_tells_draws) return draws;
  const device::Cost cost = work.cost().value_or(work.native_cost);
  add(resource_of(cost.unit), cost.unit_ops);
  add(Resource::shared, 4 * cost.look_ups);
  const double held = work.footprint ? static_cast<double>(*work.footprint) : cost.memory_bytes;
  add(level_of(device, held), cost.memory_bytes);
  return draws;
}

}  // namespace kerngauge::measure
