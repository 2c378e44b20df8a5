// A benchmark is a declaration: its axes, its work, and how to put that work on a device.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "measure/workload.hpp"
#include "results/params.hpp"

namespace kerngauge::suites {

using results::Params;
using results::Value;

/// The devices that an axis or a benchmark is for.
enum class On : std::uint8_t { any, kernels, cpu };

inline bool holds(On where, const DeviceInfo& device) {
  return where == On::any || (where == On::kernels) == device::runs_kernels(device);
}

struct Axis {
  std::string name;
  /// It takes one of these words, a multiple of `step` in [least, most], or what `read` does.
  std::vector<std::string> words;
  std::uint64_t least = 1;
  std::uint64_t most = 0;
  std::uint64_t step = 1;
  On on = On::any;
  /// The value when none is chosen, given those of the earlier axes. Without this, the axis is
  /// then left out of the params.
  std::function<Value(const DeviceInfo&, const Params&)> fallback;
  /// The value of any other text. It throws InvalidArgument with the rule that the text breaks.
  std::function<Value(const std::string&)> read;
  std::string form;         ///< Of that text, as in "LO:HI".
  std::vector<Value> wide;  ///< What --full tries in every benchmark that has the axis.

  [[nodiscard]] bool exists_on(const DeviceInfo& device) const { return holds(on, device); }
};

struct Benchmark {
  std::string name;  ///< "suite/name"
  std::string summary;
  std::vector<Axis> axes;
  /// The rows that --full adds to a quick one, each as the params that differ.
  std::function<std::vector<Params>(const DeviceInfo&, const Params& quick)> sweep;
  std::function<measure::Work(const DeviceInfo&, const Params&)> work;
  std::function<std::unique_ptr<measure::Workload>(const Device&, const Params&,
                                                   std::uint64_t seed)>
      prepare;
  /// Elsewhere it is unsupported, and left out of the quick set.
  On on = On::any;
  /// Further rows that need no --full, as `sweep` gives them. `named` is false in the quick set.
  std::function<std::vector<Params>(const DeviceInfo&, const Params& first, bool named)> also_quick;
  /// Without this, it is in every device's quick set.
  std::function<bool(const DeviceInfo&)> is_quick_on;
  /// Only a pattern that begins with its suite's name selects it.
  bool only_by_name = false;

  [[nodiscard]] bool runs_on(const DeviceInfo& device) const { return holds(on, device); }
};

using Catalog = std::vector<Benchmark>;

}  // namespace kerngauge::suites
