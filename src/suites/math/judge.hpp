// The error of one result, and whether the rules allow it. filter.cl is the same in the device's
// f64.
#pragma once

#include "suites/math/exact.hpp"

namespace kerngauge::suites::math {

struct Call {
  Arguments arguments{};
  Bits result = 0;
};

struct Outcome {
  enum class Kind : std::uint8_t {
    measured,  ///< It has an error.
    special,   ///< The infinity or NaN that was due.
    flushed,   ///< A denormal argument or result became zero, as the rules allow.
    lost       ///< An infinity or NaN in place of a number, or the reverse.
  };

  Kind kind = Kind::measured;
  double ulp = 0;  ///< From the exact value, in the gap that encloses that. Infinite if lost.
  double absolute = 0;
  bool correctly_rounded = false;
  bool flipped_zero = false;
  bool bounded = false;
  bool over_bound = false;
};

struct Judge {
  const Function* function;
  Format format;
  Rules rules;
  Exact (*oracle)(const Function&, const Format&, const Arguments&) = by_mpfr;

  Outcome operator()(const Call& call) const;
  [[nodiscard]] Exact exact(const Arguments& arguments) const {
    return oracle(*function, format, arguments);
  }
};

}  // namespace kerngauge::suites::math
