// What an output must meet. docs/judge.md gives the rule for "auto", and its reasons.
#pragma once

#include "measure/judge/subject.hpp"

namespace kerngauge::measure {

class Rule {
 public:
  explicit Rule(const Operand& output)
      : type_(output.type),
        tolerance_{output.tolerance.bounds, output.tolerance.is_auto && output.type.is_float()} {}

  /// Takes one input set into account. "auto" pools the sets, because a single value, such as a sum
  /// of signed terms, is now and then small by chance while its error is not.
  void learn(const Expectation& expectation);

  [[nodiscard]] Bounds bounds(const Answer& answer) const;
  /// `tally` must have been taken under `bounds(answer)`.
  [[nodiscard]] bool passes(const Tally& tally, const Answer& answer) const;
  /// The fewest correct bits that "auto" takes for this answer; nothing under any other tolerance.
  [[nodiscard]] std::optional<double> least_bits(const Answer& answer) const;
  /// The root mean square of the errors of an output that only just passes.
  [[nodiscard]] double most_rms_error(const Answer& answer) const;

 private:
  [[nodiscard]] double size_of(const Answer& answer) const;
  [[nodiscard]] double half_precision() const;

  Element type_;
  Tolerance tolerance_;
  unsigned sets_ = 0;
  double pooled_size_ = 0;
  double reference_rms_error_ = 0;
  double reference_share_ = 0;
};

/// -log2(rms_error / rms), from 0 up to the type's precision.
double correct_bits(double rms_error, double rms, const Element& type);

}  // namespace kerngauge::measure
