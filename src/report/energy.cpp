#include "report/energy.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "report/cells.hpp"

namespace kerngauge::report {

std::string cost_text(double joules, const std::string& unit) {
  constexpr std::array prefixes{"", "m", "u", "n", "p"};
  std::size_t prefix = 0;
  for (; std::abs(joules) < 0.9995 && prefix + 1 < prefixes.size(); ++prefix) joules *= 1000;
  const int decimals = std::abs(joules) < 0.9995  ? 3
                       : std::abs(joules) < 9.995 ? 2
                       : std::abs(joules) < 99.95 ? 1
                                                  : 0;
  return fmt::format("{:.{}f} {}J/{}", joules, decimals, prefixes[prefix],
                     unit.substr(0, unit.find('/')));
}

namespace {

std::string watts_text(const std::optional<results::Estimate>& watts) {
  return watts ? fmt::format("{:.1f} ±{:.1f} W", watts->value, watts->high - watts->value)
               : "unknown";
}

}  // namespace

std::vector<std::string> energy_lines(const results::Energy& energy, const std::string& unit) {
  std::vector<std::string> lines;
  if (const auto& marginal = energy.marginal) {
    lines.push_back(fmt::format(
        "one more costs {} ±{:.1f}%, over a base of {}", cost_text(marginal->value, unit),
        100 * (marginal->high - marginal->value) / std::abs(marginal->value),
        watts_text(energy.base_watts)));
  } else if (energy.predicted) {
    lines.push_back(fmt::format("predicted {} and measured {}, a difference of {:+.1f}%",
                                cost_text(*energy.predicted, unit),
                                cost_text(energy.per_unit, unit),
                                100 * (*energy.predicted / energy.per_unit - 1)));
  } else if (energy.base_watts) {
    lines.push_back(fmt::format("base {}: {} by occupancy, {} by blocks; idle {:.1f} W",
                                watts_text(energy.base_watts), watts_text(energy.base_by_occupancy),
                                watts_text(energy.base_by_blocks), energy.idle_watts));
  }
  std::string line = fmt::format("{:.1f} W at {}: {}, or {} over idle's {:.1f} W", energy.watts,
                                 rate_text(energy.rate, unit), cost_text(energy.per_unit, unit),
                                 cost_text(energy.over_idle, unit), energy.idle_watts);
  if (energy.clock_hz) line += fmt::format("; {:.0f} MHz", *energy.clock_hz / 1e6);
  if (energy.celsius) line += fmt::format("; {:.0f} C", *energy.celsius);
  lines.push_back(line);
  return lines;
}

}  // namespace kerngauge::report
