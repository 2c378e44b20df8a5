// The error figures of a row, gathered from its launches.
#pragma once

#include <map>

#include "measure/judge/subject.hpp"

namespace kerngauge::measure {

class Errors {
 public:
  /// Adds one launch's tally of a floating-point output.
  void add(std::size_t operand, unsigned set, const Expectation& expectation, const Tally& tally);

  /// Nothing if no output had a number to be held against.
  [[nodiscard]] std::optional<results::Accuracy> accuracy(std::span<const Operand> operands) const;

 private:
  /// Each set keeps its worst launch, so the figures do not depend on how many launches there were.
  struct OfSet {
    std::uint64_t numbers = 0;
    double rms = 0;
    double rms_error = 0;
    std::optional<double> reference_rms_error;
  };

  std::map<std::size_t, std::map<unsigned, OfSet>> outputs_;
  double worst_ulp_ = 0;
  double worst_absolute_ = 0;
  std::uint64_t lost_ = 0;
};

}  // namespace kerngauge::measure
