// The arguments that a row covers.
#pragma once

#include <string>

#include "suites/math/functions.hpp"

namespace kerngauge::suites::math {

/// Bit patterns by their ranks, both ends included.
struct Interval {
  Bits first = 0;
  Bits last = 0;

  [[nodiscard]] bool holds(Bits rank) const { return rank >= first && rank <= last; }
  [[nodiscard]] double size() const { return static_cast<double>(last - first) + 1; }
};

struct Range {
  /// For each argument. A second that the function lacks is 0 alone.
  std::array<Interval, 2> judged;
  /// The part of it that is finite and in the domain, if it is more than one number.
  std::array<Interval, 2> timed;
  std::string text;  ///< In numbers, as --set takes it back.

  [[nodiscard]] double size() const { return judged[0].size() * judged[1].size(); }
  [[nodiscard]] bool holds(const Format& format, const Arguments& arguments) const {
    return judged[0].holds(format.rank(arguments[0])) && judged[1].holds(format.rank(arguments[1]));
  }
};

/// Of "all", a name, "LO:HI", or "LO:HI/LO:HI" for two arguments, in lower case. Throws
/// InvalidArgument with words that follow "the range must be".
Range range_of(const Function& function, const Format& format, const std::string& text);

/// As in "-0x1.8p+3".
std::string hex_text(double value);

}  // namespace kerngauge::suites::math
