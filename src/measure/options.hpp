// What the user has chosen about how rows are measured.
#pragma once

#include <cstdint>
#include <optional>

#include "system/stopwatch.hpp"

namespace kerngauge::measure {

/// Compiling a user's file with nvcc or loading it in Python can take minutes, so either may last
/// this many timeouts.
inline constexpr unsigned timeouts_to_load = 10;

struct Options {
  Seconds min_time{0.2};
  Seconds timeout{30};
  std::uint64_t seed = 1;
  bool profile = false;
  bool energy = false;
  /// A row whose every launch takes longer gets few samples, and no energy.
  std::optional<Seconds> give_up;
  /// A row whose check could not fail gets its figures all the same.
  bool unchecked = false;
  /// Time by the host's clock, because other rows of the sweep had to be.
  bool host_clock = false;
  /// A kernel's row may end after a tenth of `min_time`, if its GPU has kept its full clock.
  bool may_end_early = false;
};

}  // namespace kerngauge::measure
