#include "report/accuracy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace kerngauge::report {

std::string ulp_text(double ulp) {
  return ulp < 1e5 ? fmt::format("{:.{}f}", ulp, ulp < 100 ? 3 : 0) : fmt::format("{:.1e}", ulp);
}

std::string short_error_text(double error) {
  if (error == 0) return "0";
  if (error >= 0.095 && error < 9999.5)
    return fmt::format("{:.{}f}", error, error < 9.995 ? 2 : error < 99.95 ? 1 : 0);
  const std::string text = fmt::format("{:.0e}", error);
  return fmt::format("{}e{}", text[0], std::stoi(text.substr(2)));
}

std::string bits_text(double bits) { return fmt::format("{:.1f}", bits); }

std::string errors_text(double bits, double max_ulp, double max_absolute) {
  return fmt::format("{} correct bits, worst error {:.3g} ULP and {:.2g} absolute", bits_text(bits),
                     max_ulp, max_absolute);
}

std::string accuracy_text(const results::Accuracy& accuracy) {
  std::string lost = fmt::format("{} results wrong in kind (number, infinity, NaN)", accuracy.lost);
  if (accuracy.bits && accuracy.lost != 0) return lost;
  if (accuracy.bits)
    return errors_text(*accuracy.bits, accuracy.max_ulp.value_or(0),
                       accuracy.max_absolute.value_or(0));
  std::vector parts{
      fmt::format("{} {}", accuracy.exhaustive ? "exhaustive:" : "sampled:", accuracy.range)};
  if (accuracy.max_ulp) parts.push_back(fmt::format("worst at {}", fmt::join(accuracy.at, "/")));
  if (accuracy.bound) parts.push_back(fmt::format("bound {:g}", *accuracy.bound));
  // An error of many ULP and little size is that of a result near zero, where the size tells more.
  if (accuracy.max_ulp > 100 && accuracy.max_absolute.value_or(1) < 1)
    parts.push_back(fmt::format("absolute {:.1e}", *accuracy.max_absolute));
  if (accuracy.rule && !accuracy.bound) parts.push_back("bound: " + *accuracy.rule);
  if (accuracy.correctly_rounded)
    parts.push_back(
        fmt::format("{:.0f}% correctly rounded", std::floor(100 * *accuracy.correctly_rounded)));
  if (accuracy.lost != 0) parts.push_back(lost);
  std::vector<std::string> kinds;
  for (const results::Special& special : accuracy.specials) {
    if (special.differ != 0) kinds.push_back(special.kind);
  }
  if (!kinds.empty()) parts.push_back(fmt::format("differs at {}", fmt::join(kinds, ", ")));
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace kerngauge::report
