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
using results::Resource;
using results::Trait;
using results::Value;

/// The devices to which an axis or a benchmark applies. `kernels` means CUDA and OpenCL devices.
enum class On : std::uint8_t { any, kernels, cpu };

inline bool holds(On where, const DeviceInfo& device) {
  return where == On::any || (where == On::kernels) == device::runs_kernels(device);
}

struct Axis {
  std::string name;
  /// The valid values are these words and the multiples of `step` from `least` to `most`. If `read`
  /// is set, the valid values are these words and whatever `read` accepts.
  std::vector<std::string> words;
  std::uint64_t least = 1;
  std::uint64_t most = 0;
  std::uint64_t step = 1;
  On on = On::any;
  /// Returns the default value, given the values of the earlier axes. An axis with no `fallback` is
  /// left out of the params unless a value is chosen for it.
  std::function<Value(const DeviceInfo&, const Params&)> fallback;
  /// Parses a value that is not in `words`. For bad text it must throw InvalidArgument, with a
  /// message that completes "the axis must be ...".
  std::function<Value(const std::string&)> read;
  std::string form;         ///< The syntax that `read` accepts, such as "LO:HI".
  std::vector<Value> wide;  ///< Values that --full tries in every benchmark that has this axis.

  [[nodiscard]] bool exists_on(const DeviceInfo& device) const { return holds(on, device); }
};

struct Benchmark {
  std::string name;  ///< "suite/name"
  std::string summary;
  std::vector<Axis> axes;
  /// Returns the rows that --full adds to the default row, whose params are `quick`. Give each row
  /// as only the params that differ.
  std::function<std::vector<Params>(const DeviceInfo&, const Params& quick)> sweep;
  std::function<measure::Work(const DeviceInfo&, const Params&)> work;
  std::function<std::unique_ptr<measure::Workload>(const Device&, const Params&,
                                                   std::uint64_t seed)>
      prepare;
  /// On other devices the benchmark is unsupported, and is left out unless it is named exactly.
  On on = On::any;
  /// Returns further rows that run even without --full, in the same form as `sweep`. `named` is
  /// true if a pattern selected the benchmark or --full was given, and false in the quick set.
  std::function<std::vector<Params>(const DeviceInfo&, const Params& first, bool named)> also_quick;
  /// Whether the device has the hardware that the benchmark measures. If unset, the answer is yes.
  /// Where it does not, `work` must throw Unsupported with the reason.
  std::function<bool(const DeviceInfo&)> has_hardware;
  /// If true, only a pattern that begins with the suite's name selects the benchmark.
  bool only_by_name = false;
  /// If false, the quick set leaves the benchmark out. A pattern or --full still selects it.
  bool is_quick = true;
  std::vector<Trait> traits;  ///< Each of its rows gets these.
  /// The resource whose peak this benchmark measures. Rows with no limit are set against that peak.
  std::optional<Resource> probes;
  /// Returns the params that `work` and `prepare` get, where some choice needs the open device. The
  /// row keeps its own params.
  std::function<Params(const Device&, Params)> settle;

  [[nodiscard]] bool runs_on(const DeviceInfo& device) const { return holds(on, device); }
  [[nodiscard]] bool exists_on(const DeviceInfo& device) const {
    return runs_on(device) && (!has_hardware || has_hardware(device));
  }
};

using Catalog = std::vector<Benchmark>;

}  // namespace kerngauge::suites
