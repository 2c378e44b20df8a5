#include "suites/math/judge.hpp"

#include <algorithm>

namespace kerngauge::suites::math {
namespace {

using Kind = Outcome::Kind;

/// An f64's error in ULP can be past any double.
double saturated(long double value) {
  return static_cast<double>(std::min<long double>(value, std::numeric_limits<double>::max()));
}

/// At a power of two itself, the gap below counts.
int gap_exponent(const Format& format, const Exact& exact) {
  if (exact.value == 0) return format.least_exponent() - format.fraction_bits;
  int above = 0;
  const bool power =
      std::abs(std::frexp(exact.value, &above)) == 0.5 && exact.rest == 0 && exact.is_exact;
  return std::clamp(above - (power ? 2 : 1), format.least_exponent(), format.most_exponent) -
         format.fraction_bits;
}

Outcome error_of(const Format& format, const Exact& exact, double got) {
  constexpr Outcome lost{.kind = Kind::lost, .ulp = infinity};
  if (std::isnan(got) || std::isnan(exact.rounded))
    return std::isnan(got) == std::isnan(exact.rounded) ? Outcome{Kind::special} : lost;
  long double stand_in = got;
  if (std::isinf(got) || std::isinf(exact.rounded)) {
    if (got == exact.rounded) return {Kind::special};
    // Near the edge, an infinity is the step past the largest number.
    const long double past = std::copysign(std::ldexp(2.0L, format.most_exponent), got);
    if (const long double ratio = exact.value / past; ratio < 0.5 || ratio >= 2) return lost;
    if (std::isinf(got)) stand_in = past;
  }
  const long double distance = std::abs(stand_in - exact.value - exact.rest);
  return {.ulp = saturated(std::ldexp(distance, -gap_exponent(format, exact))),
          .absolute = saturated(distance),
          .correctly_rounded = got == exact.rounded,
          .flipped_zero = got == 0 && exact.value == 0 && exact.is_exact &&
                          std::signbit(got) != std::signbit(exact.rounded)};
}

double steps_between(const Format& format, double a, double b) {
  const Bits from = format.rank(format.bits(std::min(a, b)));
  const Bits to = format.rank(format.bits(std::max(a, b)));
  // The two zeros are one number.
  return static_cast<double>(to - from - (from < format.sign() && to >= format.sign() ? 1 : 0));
}

/// The outcome if nothing but the result was flushed.
Outcome ruling_on(const Judge& judge, const Arguments& arguments, double got) {
  const auto& [function, format, rules, oracle] = judge;
  const Exact exact = judge.exact(arguments);
  const double x = format.value(arguments[0]);
  const double y = format.value(arguments[1]);
  const auto allowed = rules.bound.ulp_at(x, y);
  const bool ordinary = std::isfinite(x) && std::isfinite(y) && std::isfinite(exact.rounded);
  const bool signalled = rules.may_signal && std::isnan(got) &&
                         (format.signals(arguments[0]) || format.signals(arguments[1]));
  Outcome outcome = signalled ? Outcome{Kind::special} : error_of(format, exact, got);
  outcome.bounded =
      (allowed || rules.bound.tolerance_holds(x)) && (ordinary || rules.covers_specials);

  // A result that errs into the denormals may be flushed from there.
  const double flushable =
      format.least_normal() + std::max(rules.bound.ulp, 0.0) * format.least_denormal();
  if (rules.may_flush && got == 0 && exact.rounded != 0 && std::abs(exact.rounded) < flushable)
    return {.kind = Kind::flushed, .bounded = outcome.bounded};

  if (!outcome.bounded || outcome.kind == Kind::special) return outcome;
  if (outcome.kind == Kind::lost || (outcome.flipped_zero && rules.covers_specials)) {
    outcome.over_bound = true;
  } else if (allowed) {
    // Infinity is no one step from the largest number where the exact value lies far beyond.
    const bool in_steps = rules.from_rounded && (std::isfinite(exact.rounded) || outcome.ulp < 1);
    outcome.over_bound =
        (in_steps ? steps_between(format, got, exact.rounded) : outcome.ulp) > *allowed;
  } else if (rules.bound.relative > 0) {
    outcome.over_bound = outcome.absolute > rules.bound.relative * std::abs(exact.value);
  } else {
    outcome.over_bound = (rules.from_rounded ? std::abs(got - exact.rounded) : outcome.absolute) >
                         rules.bound.absolute;
  }
  return outcome;
}

}  // namespace

Outcome Judge::operator()(const Call& call) const {
  const double got = format.value(call.result);
  Outcome best = ruling_on(*this, call.arguments, got);
  if (!rules.may_flush) return best;
  // A denormal may have been kept, or read as a zero of either sign.
  const auto readings = [&](Bits bits) { return format.is_denormal(bits) ? 3U : 1U; };
  for (unsigned i = 0; i < readings(call.arguments[0]); ++i) {
    for (unsigned j = i == 0 ? 1 : 0; j < readings(call.arguments[1]); ++j) {
      const std::array<Bits, 3> xs{call.arguments[0], 0, format.sign()};
      const std::array<Bits, 3> ys{call.arguments[1], 0, format.sign()};
      const Outcome other = ruling_on(*this, {xs[i], ys[j]}, got);
      if (other.ulp + 0.5 < best.ulp)
        best = {.kind = Kind::flushed,
                .ulp = other.ulp,
                .bounded = best.bounded,
                .over_bound = best.over_bound && other.over_bound};
    }
  }
  return best;
}

}  // namespace kerngauge::suites::math
