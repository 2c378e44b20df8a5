#include "suites/math/bound.hpp"

#include <fmt/format.h>

namespace kerngauge::suites::math {
namespace {

bool holds(const Magnitudes& magnitudes, double value) {
  return !(std::abs(value) < magnitudes.least || std::abs(value) > magnitudes.most);
}

std::string power_text(double value) {
  return value == 0 ? "0" : fmt::format("2^{:.4g}", std::log2(value));
}

std::string condition_text(const char* name, const Magnitudes& magnitudes) {
  if (magnitudes.most == infinity) return "";
  return fmt::format(", for |{}| from {} to {}", name, power_text(magnitudes.least),
                     power_text(magnitudes.most));
}

std::string ulp_text(const Rules& rules) {
  const Bound& bound = rules.bound;
  if (bound.ulp == 0) return "correctly rounded";
  return fmt::format(
      "{}{} ULP{}{}{}", bound.ulp,
      bound.ulp_per_unit > 0 ? fmt::format(" + floor({} |x|)", bound.ulp_per_unit) : "",
      rules.from_rounded ? " from the rounded value" : "", condition_text("x", bound.x),
      condition_text("y", bound.y));
}

}  // namespace

std::optional<double> Bound::ulp_at(double first, double second) const {
  if (ulp < 0 || tolerance_holds(first) || !holds(x, first) || !holds(y, second))
    return std::nullopt;
  return ulp + (std::isfinite(first) ? std::floor(ulp_per_unit * std::abs(first)) : 0);
}

std::optional<std::string> describe(const Rules& rules) {
  const Bound& bound = rules.bound;
  if (!bound.has_tolerance()) return bound.ulp < 0 ? std::nullopt : std::optional(ulp_text(rules));
  if (bound.relative > 0) return "relative " + power_text(bound.relative);
  return fmt::format("absolute {} from {:.3g} to {:.3g}{}", power_text(bound.absolute), bound.from,
                     bound.to, bound.ulp < 0 ? "" : ", else " + ulp_text(rules));
}

}  // namespace kerngauge::suites::math
