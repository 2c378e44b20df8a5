#include "measure/judge/errors.hpp"

#include <cfloat>

#include "measure/judge/rule.hpp"

namespace kerngauge::measure {

void Errors::add(std::size_t operand, unsigned set, const Expectation& expectation,
                 const Tally& tally) {
  const Answer& answer = expectation.answer;
  lost_ += tally.lost;
  if (answer.survey.numbers == 0) return;
  OfSet& known = outputs_[operand][set];
  known.numbers = answer.survey.numbers;
  known.rms = answer.rms();
  known.rms_error = std::max(known.rms_error, tally.lost != 0 ? HUGE_VAL : answer.rms_error(tally));
  if (const auto& reference = expectation.of_reference)
    known.reference_rms_error = reference->lost != 0 ? HUGE_VAL : answer.rms_error(*reference);
  worst_ulp_ = std::max(worst_ulp_, tally.worst_ulp);
  worst_absolute_ = std::max(worst_absolute_, tally.worst_absolute);
}

std::optional<results::Accuracy> Errors::accuracy(std::span<const Operand> operands) const {
  if (outputs_.empty()) return std::nullopt;
  // JSON has no infinity.
  results::Accuracy accuracy{.max_ulp = std::min(worst_ulp_, DBL_MAX),
                             .max_absolute = std::min(worst_absolute_, DBL_MAX),
                             .lost = lost_};
  for (const auto& [operand, sets] : outputs_) {
    OfSet all;
    for (const auto& [number, set] : sets) {
      all.numbers += set.numbers;
      all.rms = std::hypot(all.rms, set.rms);
      all.rms_error = std::hypot(all.rms_error, set.rms_error);
      if (set.reference_rms_error)
        all.reference_rms_error =
            std::hypot(all.reference_rms_error.value_or(0), *set.reference_rms_error);
    }
    const Element& type = operands[operand].type;
    const double bits = correct_bits(all.rms_error, all.rms, type);
    if (accuracy.bits && *accuracy.bits <= bits) continue;
    accuracy.bits = bits;
    accuracy.inputs = all.numbers;
    accuracy.reference_bits.reset();
    if (all.reference_rms_error)
      accuracy.reference_bits = correct_bits(*all.reference_rms_error, all.rms, type);
  }
  return accuracy;
}

}  // namespace kerngauge::measure
