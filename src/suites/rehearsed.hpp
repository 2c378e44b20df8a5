// The description of work that takes several kernels, from a rehearsal of it.
#pragma once

#include <algorithm>

#include "device/rehearsal.hpp"
#include "measure/workload.hpp"

namespace kerngauge::suites {

/// Gives `work` the kernels that `play` launches, and their whole cost. What passes between them
/// may stay in the cache, so the caller says how many bytes must be read and written.
inline void add_rehearsed_launches(measure::Work& work, const DeviceInfo& info, double memory_bytes,
                                   const std::function<void(const Device&)>& play) {
  work.native_cost.memory_bytes = memory_bytes;
  auto launches = device::rehearse(info, play);
  if (launches.empty()) return;
  std::ranges::stable_sort(launches, std::greater(), [](const device::Launch& launch) {
    return launch.cost.logic_ops + launch.cost.carryless_ops + launch.cost.unit_ops;
  });
  work.launch = launches[0];
  for (const device::Launch& other : std::span(launches).subspan(1)) {
    work.launch->cost += other.cost;
    work.other_programs.push_back(other.program);
  }
  work.launch->cost.memory_bytes = memory_bytes;
}

}  // namespace kerngauge::suites
