#include "suites/math/range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <kerngauge/error.hpp>
#include <numbers>

#include "system/text.hpp"

namespace kerngauge::suites::math {
namespace {

InvalidArgument malformed(const Function& function) {
  std::string names;
  for (const NamedRange& named : function.regimes.named) names += fmt::format("{}, ", named.name);
  return InvalidArgument(fmt::format(
      "{}all, LO:HI or one number{}. Numbers are like -1.5, 0x1.8p3, 2^-10, pi, min, max and inf",
      names, function.arity() == 2 ? "; or two of those with a / between" : ""));
}

double end_of(const Function& function, const Format& format, const std::string& typed) {
  std::string text = system::trimmed(typed);
  const bool negative = text.starts_with('-');
  const std::string size = text.substr(negative ? 1 : 0);
  // Bounds hold up to pi, and the nearest f32 lies beyond it.
  for (const auto& [word, value] :
       {std::pair{"pi", format.is_f32() ? 0x1.921fb4p1 : std::numbers::pi},
        {"min", format.least_normal()},
        {"max", format.largest()}}) {
    if (size == word) return negative ? -value : value;
  }
  if (size.starts_with("2^")) text = fmt::format("{}0x1p{}", negative ? "-" : "", size.substr(2));
  char* end = nullptr;
  errno = 0;
  const double value =
      format.is_f32() ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') throw malformed(function);
  if (std::isnan(value)) throw InvalidArgument("between two numbers; `all` has the NaNs too");
  if (errno == ERANGE && (std::isinf(value) || value == 0)) {
    throw InvalidArgument(fmt::format("within {}, which has no number near {}", format.name, text));
  }
  return value;
}

Interval between(const Format& format, double low, double high) {
  return {format.rank(format.bits(low)), format.rank(format.bits(high))};
}

Interval interval_of(const Function& function, const Format& format, const std::string& text) {
  const auto colon = text.find(':');
  const Interval interval =
      between(format, end_of(function, format, text.substr(0, colon)),
              end_of(function, format, text.substr(colon == std::string::npos ? 0 : colon + 1)));
  if (interval.first > interval.last) throw InvalidArgument("LO:HI with the lower end first");
  return interval;
}

void require_domain(const Function& function, const Format& format, const Interval& x) {
  const auto value = [&](Bits rank) { return format.value(format.at_rank(rank)); };
  const Regimes& regimes = function.regimes;
  // One number is a replay, and `all` may have found it outside the domain.
  if (x.first == x.last || (value(x.first) >= regimes.least && value(x.last) <= regimes.most))
    return;
  throw InvalidArgument(fmt::format(
      "within the domain, {}:{}{}", regimes.least, regimes.most,
      regimes.family == Family::power ? " for the base; BASES/EXPONENTS gives each its own" : ""));
}

std::string interval_text(const Format& format, const Interval& interval) {
  const auto end_text = [&](Bits rank) {
    const double value = format.value(format.at_rank(rank));
    return format.is_f32() ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
  };
  return end_text(interval.first) + ":" + end_text(interval.last);
}

/// An interval that is only an infinity stays so.
Interval finite_part(const Format& format, const Interval& interval) {
  const Interval finite = between(format, -format.largest(), format.largest());
  if (interval.first == interval.last) return interval;
  return {std::max(interval.first, finite.first), std::min(interval.last, finite.last)};
}

}  // namespace

Range range_of(const Function& function, const Format& format, const std::string& text) {
  for (const NamedRange& named : function.regimes.named) {
    if (text == named.name) return range_of(function, format, named.text);
  }
  const bool two = function.arity() == 2;
  const Interval absent = between(format, 0, 0);
  Range range;
  if (text == "all") {
    const Interval every{0, format.all_ones()};
    range = {{every, two ? every : absent}, {}, text};
    range.timed = {between(format, function.regimes.least, function.regimes.most), range.judged[1]};
  } else {
    const auto slash = two ? text.find('/') : std::string::npos;
    const Interval x = interval_of(function, format, text.substr(0, slash));
    const Interval y = slash != std::string::npos
                           ? interval_of(function, format, text.substr(slash + 1))
                       : two ? x
                             : absent;
    require_domain(function, format, x);
    range = {{x, y}, {x, y}, interval_text(format, x)};
    if (two) range.text += fmt::format("/{}", interval_text(format, y));
  }
  for (Interval& interval : range.timed) interval = finite_part(format, interval);
  return range;
}

std::string hex_text(double value) { return fmt::format("{:a}", value); }

}  // namespace kerngauge::suites::math
