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
/// a device cannot have are left out.
Plan make_plan(const Benchmarks& benchmarks, const std::vector<DeviceInfo>& devices,
               const std::vector<std::string>& settings, bool full, bool named = true);

/// The plan of a command line whose `patterns` selected the benchmarks. A benchmark that a device
/// cannot have is left out unless a pattern names it exactly. If that would leave no row at all,
/// every row stays, so that each can say why it is unsupported.
Plan plan_for_patterns(const Benchmarks& benchmarks, const std::vector<std::string>& patterns,
                       const std::vector<DeviceInfo>& devices,
                       const std::vector<std::string>& settings, bool full);

/// A benchmark's params when nothing is chosen.
results::Params default_params(const suites::Benchmark& benchmark, const DeviceInfo& device);

}  // namespace kerngauge::run
