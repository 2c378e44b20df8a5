#include "measure/energy/estimates.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace kerngauge::measure::energy {
namespace {

using results::Estimate;

Estimate within(double value, double reach) { return {value, value - reach, value + reach}; }
double reach_of(const Estimate& estimate) { return estimate.high - estimate.value; }

/// How far a 95% interval reaches.
double reach_for(double variance, double degrees_of_freedom) {
  return std::sqrt(variance) * quantile(boost::math::students_t(degrees_of_freedom), 0.975);
}

double mean(const auto& items, const auto& value_of) {
  return std::transform_reduce(items.begin(), items.end(), 0.0, std::plus(), value_of) /
         static_cast<double>(items.size());
}

}  // namespace

std::optional<Estimate> intercept(std::span<const Window> windows) {
  if (windows.size() < 4) return std::nullopt;
  const auto [slowest, fastest] = std::ranges::minmax_element(windows, {}, &Window::rate);
  if (fastest->rate < 1.5 * slowest->rate) return std::nullopt;
  // A window's error is a share of its power, so the light loads count the most.
  const auto weighted = [&](const auto& value_of) {
    return mean(windows, [&](const Window& w) { return value_of(w) / (w.watts * w.watts); }) /
           mean(windows, [](const Window& w) { return 1 / (w.watts * w.watts); });
  };
  const double rate = weighted(std::mem_fn(&Window::rate));
  const double watts = weighted(std::mem_fn(&Window::watts));
  const double spread = weighted([&](const Window& w) { return std::pow(w.rate - rate, 2); });
  const double slope =
      weighted([&](const Window& w) { return (w.rate - rate) * (w.watts - watts); }) / spread;
  const double misfit = weighted(
      [&](const Window& w) { return std::pow(w.watts - watts - slope * (w.rate - rate), 2); });
  const auto freedom = static_cast<double>(windows.size() - 2);
  return within(watts - slope * rate,
                reach_for(misfit / freedom * (1 + rate * rate / spread), freedom));
}

std::optional<Estimate> pooled(const std::optional<Estimate>& a, const std::optional<Estimate>& b) {
  if (!a || !b) return a ? a : b;
  const double both = std::hypot(reach_of(*a), reach_of(*b));
  const double share_of_b = both > 0 ? std::pow(reach_of(*a) / both, 2) : 0.5;
  return within(std::lerp(a->value, b->value, share_of_b),
                std::sqrt(share_of_b * (1 - share_of_b)) * std::hypot(both, a->value - b->value));
}

bool is_capped(const Window& window, std::optional<double> cap_watts) {
  return !window.mean.throttles.empty() || (cap_watts > 0.0 && window.watts > 0.97 * *cap_watts);
}

Estimate marginal(const Pair& pair, const Estimate& base_watts) {
  const auto cost = [&](double base) {
    return [&pair, base](const std::pair<Window, Window>& round) {
      const auto& [more, fewer] = round;
      return ((more.watts - base) * pair.more / more.rate -
              (fewer.watts - base) * pair.fewer / fewer.rate) /
             (pair.more - (pair.fewer_is_empty ? 0 : pair.fewer));
    };
  };
  const auto of_round = cost(base_watts.value);
  const double value = mean(pair.rounds, of_round);
  const double scatter =
      mean(pair.rounds, [&](const auto& round) { return std::pow(of_round(round) - value, 2); });
  const auto freedom = static_cast<double>(pair.rounds.size() - 1);
  return within(value, std::hypot(reach_for(scatter / freedom, freedom),
                                  mean(pair.rounds, cost(base_watts.low)) - value));
}

Estimate marginal_at_cap(const Pair& pair, const Estimate& base_watts) {
  const Estimate cost = marginal(pair, base_watts);
  if (pair.fewer_is_empty) return cost;
  const double alone = mean(pair.rounds, [&](const std::pair<Window, Window>& round) {
    return (round.first.watts - base_watts.value) / round.first.rate;
  });
  return within(cost.value, std::hypot(reach_of(cost), alone - cost.value));
}

}  // namespace kerngauge::measure::energy
