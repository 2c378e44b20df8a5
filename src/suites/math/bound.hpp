// How far from the exact value an API lets a result lie.
#pragma once

#include <optional>
#include <string>

#include "suites/math/format.hpp"

namespace kerngauge::suites::math {

struct Magnitudes {
  double least = 0;
  double most = infinity;
};

/// The default is no bound. filter.cl has the same layout.
struct Bound {
  double ulp = -1;          ///< 0 is correctly rounded.
  double ulp_per_unit = 0;  ///< The whole part of this times |x| is allowed on top.
  Magnitudes x, y;          ///< Those for which the figure in ULP holds.
  double absolute = 0;
  double relative = 0;
  double from = -infinity;  ///< For x from here to `to`, those two replace the figure in ULP.
  double to = infinity;

  [[nodiscard]] bool has_tolerance() const { return absolute > 0 || relative > 0; }
  [[nodiscard]] bool tolerance_holds(double first) const {
    return has_tolerance() && first >= from && first <= to;
  }
  [[nodiscard]] std::optional<double> ulp_at(double first, double second) const;
};

struct Rules {
  Bound bound;
  /// ULPs are steps from the correctly rounded value, and an absolute error is from that too, as
  /// CUDA counts. Otherwise both are from the exact one.
  bool from_rounded = false;
  bool covers_specials = false;  ///< Infinities, NaNs and the sign of zero.
  bool may_flush = false;        ///< Denormal arguments and results may become zeros.
  /// A signalling NaN may give a NaN where a quiet one would not matter, as IEEE 754 has it.
  bool may_signal = false;
};

/// Nothing where there is no bound.
std::optional<std::string> describe(const Rules& rules);

}  // namespace kerngauge::suites::math
