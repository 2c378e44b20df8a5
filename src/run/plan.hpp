// From benchmarks, devices and --set to the rows that a run will measure.
#pragma once

#include <string>
#include <vector>

#include "measure/document.hpp"
#include "run/selection.hpp"

namespace kerngauge::run {

inline constexpr std::size_t most_rows = 10'000;

struct DevicePlan {
  DeviceInfo device;
  std::vector<results::Row> rows;  ///< With only the fields that name a case.
};

using Plan = std::vector<DevicePlan>;

/// Each of `settings` is "AXIS=V1,V2". Throws InvalidArgument for an axis that exists nowhere, or a
/// value that a selected benchmark does not take. Unless the benchmarks were `named`, those that
/// have no meaning on a device are left out.
Plan make_plan(const Benchmarks& benchmarks, const std::vector<DeviceInfo>& devices,
               const std::vector<std::string>& settings, bool full, bool named = true);

/// A benchmark's params when nothing is chosen.
results::Params default_params(const suites::Benchmark& benchmark, const DeviceInfo& device);

}  // namespace kerngauge::run
