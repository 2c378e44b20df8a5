// Trying a kernel's configurations: all of them, or a search within a budget.
#pragma once

#include "run/runner.hpp"
#include "run/space.hpp"

namespace kerngauge::run {

/// For each device. With neither, every configuration is tried.
struct Budget {
  std::optional<Seconds> time;
  std::optional<std::uint64_t> configurations;

  explicit operator bool() const { return time || configurations; }
};

struct Sweep {
  const Space& space;
  Budget budget;
  /// For a configuration's first row. Where it is less than the runner's, the finalists get that.
  Seconds first_time;
  std::uint64_t seed;
};

/// Passes over what the runner's document has rows for, and ranks them all there. False if stopped.
bool tune(const Sweep& sweep, const DeviceInfo& device, Runner& runner);

}  // namespace kerngauge::run
