#include "suites/math/exact.hpp"

#include <utility>

namespace kerngauge::suites::math {
namespace {

constexpr mpfr_prec_t precision = 127;

/// The denominators of a continued fraction are the multipliers that bring its value nearest to an
/// integer. So those of 2^e / (pi/2) are the significands that bring 2^e nearest to a multiple.
std::vector<double> search_angles(const Format& format) {
  const double significands = std::ldexp(2, format.fraction_bits);
  MPFR_DECL_INIT(turns, 1400);
  MPFR_DECL_INIT(left, 256);
  mpfr_const_pi(turns, MPFR_RNDN);
  mpfr_ui_div(turns, 2, turns, MPFR_RNDN);
  mpfr_div_2si(turns, turns, format.fraction_bits, MPFR_RNDN);
  std::vector<double> angles;
  for (int exponent = 0; exponent <= format.most_exponent; ++exponent) {
    mpfr_frac(left, turns, MPFR_RNDN);
    double before = 0;
    double last = 1;
    while (true) {
      mpfr_ui_div(left, 1, left, MPFR_RNDN);
      const double next = std::floor(mpfr_get_d(left, MPFR_RNDZ)) * last + before;
      if (next >= significands) break;
      before = std::exchange(last, next);
      mpfr_frac(left, left, MPFR_RNDN);
    }
    for (const double significand : {before, last})
      angles.push_back(std::ldexp(significand, exponent - format.fraction_bits));
    mpfr_mul_2si(turns, turns, 1, MPFR_RNDN);
  }
  return angles;
}

}  // namespace

Exact by_mpfr(const Function& function, const Format& format, const Arguments& arguments) {
  MPFR_DECL_INIT(x, 53);
  MPFR_DECL_INIT(y, 53);
  MPFR_DECL_INIT(result, precision);
  mpfr_set_d(x, format.value(arguments[0]), MPFR_RNDN);
  mpfr_set_d(y, format.value(arguments[1]), MPFR_RNDN);
  const References& references = function.references;
  const int cut = function.arity() == 1 ? references.mpfr(result, x, MPFR_RNDZ)
                                        : references.mpfr_of_two(result, x, y, MPFR_RNDZ);
  // With its last bit set for what was cut off, it rounds again as the real number would.
  if (cut != 0 && mpfr_min_prec(result) < precision)
    (cut < 0 ? mpfr_nextabove : mpfr_nextbelow)(result);

  Exact exact{
      .rounded = format.is_f32() ? mpfr_get_flt(result, MPFR_RNDN) : mpfr_get_d(result, MPFR_RNDN),
      .value = mpfr_get_ld(result, MPFR_RNDZ),
      .is_exact = cut == 0};
  if (std::isnormal(exact.value)) {
    MPFR_DECL_INIT(taken, precision);
    mpfr_set_ld(taken, exact.value, MPFR_RNDN);
    mpfr_sub(result, result, taken, MPFR_RNDN);
    exact.rest = mpfr_get_ld(result, MPFR_RNDZ);
  }
  return exact;
}

Exact by_libm(const Function& function, const Format& format, const Arguments& arguments) {
  const double value = function.references.in_f64(format.value(arguments[0]));
  return {.rounded = static_cast<float>(value), .value = value};
}

std::string mpfr_name() { return std::string("MPFR ") + mpfr_get_version(); }

const std::vector<double>& hardest_angles(const Format& format) {
  if (format.is_f32()) {
    static const std::vector<double> singles = search_angles(f32);
    return singles;
  }
  static const std::vector<double> doubles = search_angles(f64);
  return doubles;
}

}  // namespace kerngauge::suites::math
