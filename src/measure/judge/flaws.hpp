// Finding out whether a check could fail, by trying it on outputs that took no work.
#pragma once

#include "measure/judge/rule.hpp"

namespace kerngauge::measure {

struct Doubts {
  std::optional<results::Flaw> flaw;
  /// The answers are constants that the outputs hold from the start, as an error flag does. The
  /// user has asked for just that, so it is no flaw.
  bool starts_with_its_answer = false;
};

/// Tries the subject's first `sets` input sets. `rules` has one for each operand.
Doubts doubts_about(Subject& subject, unsigned sets, std::span<const Rule> rules,
                    const Inspector& inspector);

/// The flaw in words, without a remedy.
const char* reason_for(results::Flaw flaw);

}  // namespace kerngauge::measure
