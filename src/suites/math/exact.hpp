// What MPFR knows: the value of a function, and the numbers nearest to multiples of pi/2.
#pragma once

#include <string>
#include <vector>

#include "suites/math/functions.hpp"

namespace kerngauge::suites::math {

/// A real number, as `value` plus the much smaller `rest` of the same sign.
struct Exact {
  double rounded;  ///< To the nearest of the format.
  long double value;
  long double rest = 0;
  bool is_exact = true;  ///< Nothing at all was cut off.
};

Exact by_mpfr(const Function& function, const Format& format, const Arguments& arguments);

/// Good to 2^-25 ULP, and many times faster. For one argument in f32.
Exact by_libm(const Function& function, const Format& format, const Arguments& arguments);

/// As in "MPFR 4.2.0".
std::string mpfr_name();

/// For each binade from 1 up, numbers that leave very little when they are reduced by pi/2.
const std::vector<double>& hardest_angles(const Format& format);

}  // namespace kerngauge::suites::math
