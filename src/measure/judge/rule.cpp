#include "measure/judge/rule.hpp"

#include <algorithm>

namespace kerngauge::measure {
namespace {

/// Two bits. It is both the lead of the whole over its worst element, and how far a kernel may fall
/// behind a reference that loses many bits itself.
constexpr double margin = 4;

}  // namespace

void Rule::learn(const Expectation& expectation) {
  const Answer& answer = expectation.answer;
  const double weight = 1.0 / ++sets_;
  pooled_size_ = std::hypot(std::sqrt(1 - weight) * pooled_size_, std::sqrt(weight) * answer.rms());
  // A reference that gives NaN for a number is no yardstick.
  if (!expectation.of_reference || expectation.of_reference->lost != 0) return;
  reference_rms_error_ =
      std::max(reference_rms_error_, answer.rms_error(*expectation.of_reference));
  reference_share_ = std::max(reference_share_, expectation.of_reference->worst_share);
}

double Rule::size_of(const Answer& answer) const { return std::max(answer.rms(), pooled_size_); }

double Rule::half_precision() const { return std::exp2(-0.5 * type_.precision()); }

Bounds Rule::bounds(const Answer& answer) const {
  if (!tolerance_.is_auto) return tolerance_.bounds;
  const double share = std::max(half_precision(), margin * reference_share_);
  // One ULP is for denormals, which have fewer bits to keep.
  return {.ulp = 1, .absolute = share * size_of(answer), .relative = share};
}

double Rule::most_rms_error(const Answer& answer) const {
  if (tolerance_.is_auto) {
    return std::max({half_precision() / margin * size_of(answer), margin * reference_rms_error_,
                     kg_gap(type_, 0)});
  }
  const auto& [ulp, absolute, relative] = tolerance_.bounds;
  const double by_ulp = ulp > 0 ? ulp * kg_gap(type_, answer.rms()) : 0;
  return std::max({absolute, relative * answer.rms(), by_ulp});
}

bool Rule::passes(const Tally& tally, const Answer& answer) const {
  return tally.wrong == 0 &&
         (!tolerance_.is_auto || answer.rms_error(tally) <= most_rms_error(answer));
}

std::optional<double> Rule::least_bits(const Answer& answer) const {
  if (!tolerance_.is_auto) return std::nullopt;
  return correct_bits(most_rms_error(answer), answer.rms(), type_);
}

double correct_bits(double rms_error, double rms, const Element& type) {
  const double most = type.precision();
  return rms_error == 0 ? most : std::clamp(std::log2(rms) - std::log2(rms_error), 0.0, most) + 0.0;
}

}  // namespace kerngauge::measure
