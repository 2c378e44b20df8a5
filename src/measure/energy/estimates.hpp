// From windows to base power, and to the cost of one more operation.
#pragma once

#include <span>

#include "measure/energy/trace.hpp"

namespace kerngauge::measure::energy {

/// The power at a rate of zero, by weighted least squares. Nothing if the rates are too few or too
/// alike.
std::optional<results::Estimate> intercept(std::span<const Window> windows);

/// The mean of those that there are, the surer weighing more. Its interval takes in how far they
/// differ.
std::optional<results::Estimate> pooled(const std::optional<results::Estimate>& a,
                                        const std::optional<results::Estimate>& b);

/// Two launches that differ only in their amounts of work, and a window of each from every round.
struct Pair {
  double more = 0;
  double fewer = 0;
  std::vector<std::pair<Window, Window>> rounds;
  /// The second launch makes as many turns as `fewer` says, but leaves the operation out of them.
  bool fewer_is_empty = false;
};

/// At the cap the clock and the voltage fall.
bool is_capped(const Window& window, std::optional<double> cap_watts);

/// Joules for each extra unit, less what base power takes in the extra time. It needs two rounds.
results::Estimate marginal(const Pair& pair, const results::Estimate& base_watts);

/// The same where the device is at its power cap, and the two launches may have met different
/// voltages. The interval then also reaches the first launch's own energy over base power.
results::Estimate marginal_at_cap(const Pair& pair, const results::Estimate& base_watts);

}  // namespace kerngauge::measure::energy
