// The numbers behind a verdict. docs/health.md gives their reasons.
#pragma once

#include <array>

#include "results/results.hpp"

namespace kerngauge::report {

/// A rate under these shares of what is due gets a WARN, and a FAIL.
struct Floors {
  double warn, fail;

  [[nodiscard]] results::Verdict verdict_at(double share) const {
    if (share < fail) return results::Verdict::fail;
    return share < warn ? results::Verdict::warn : results::Verdict::pass;
  }
};

inline constexpr Floors of_limit{0.70, 0.50};
/// A limit is for the highest clock, which a healthy GPU cannot hold at its power cap.
inline constexpr Floors of_limit_when_capped{0.40, 0.25};
/// The host's memory and its other users bound a link long before the wire does.
inline constexpr Floors of_link_limit{0.30, 0.15};

/// Of like devices, in the same run or a known-good one.
inline constexpr Floors of_peers{0.85, 0.70};
/// A link and a processor may be shared with other virtual machines.
inline constexpr Floors of_peers_on_host{0.60, 0.40};

/// A throttle in more than these shares of the soak's readings gets a WARN, and a FAIL.
struct ThrottleRule {
  const char* cause;
  double warn, fail;
  const char* advice;
};

inline constexpr std::array throttle_rules{
    ThrottleRule{"the thermal limit", 0.02, 1, "check the cooling"},
    ThrottleRule{"overheating", 0, 0, "check the cooling"},
    ThrottleRule{"the power brake", 0, 0, "check the power supply"},
    // This one also shows for a moment when the clock changes.
    ThrottleRule{"a hardware slowdown", 0.02, 0.10, "check the cooling and the power supply"}};

/// Of the default.
inline constexpr double least_power_cap = 0.90;

}  // namespace kerngauge::report
