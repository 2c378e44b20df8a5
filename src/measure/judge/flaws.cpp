#include "measure/judge/flaws.hpp"

#include <algorithm>

namespace kerngauge::measure {
namespace {

using results::Flaw;

/// Whether `holds(operand, expectation)` for every checked output under every set.
bool holds_throughout(Subject& subject, unsigned sets, const auto& holds) {
  for (unsigned set = 0; set < sets; ++set) {
    const Expectations& all = subject.expectations(set);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i] && !holds(i, *all[i])) return false;
    }
  }
  return true;
}

bool has_output_without_numbers(Subject& subject, unsigned sets) {
  for (std::size_t output = 0; const Operand& operand : subject.operands()) {
    const auto is_void = [&](std::size_t i, const Expectation& expectation) {
      return i != output || expectation.answer.survey.numbers == 0;
    };
    if (operand.answer_type() && !operand.answer_is_constant &&
        holds_throughout(subject, sets, is_void))
      return true;
    ++output;
  }
  return false;
}

}  // namespace

Doubts doubts_about(Subject& subject, unsigned sets, std::span<const Rule> rules,
                    const Inspector& inspector) {
  if (subject.is_own_reference()) return {Flaw::own_reference};
  if (has_output_without_numbers(subject, sets)) return {Flaw::no_numbers};
  const bool are_constants = std::ranges::all_of(subject.operands(), [](const Operand& operand) {
    return !operand.answer_type() || operand.answer_is_constant;
  });
  Doubts doubts;
  for (const Flaw flaw : {Flaw::zeros_pass, Flaw::idling_passes}) {
    const auto passes = [&](bool exactly) {
      return holds_throughout(subject, sets, [&](std::size_t i, const Expectation& due) {
        if (flaw == Flaw::idling_passes && !due.start) return false;  // It stays poisoned.
        const Tally tally =
            inspector.tally(flaw == Flaw::zeros_pass ? std::nullopt : due.start, due.answer,
                            exactly ? Bounds{} : rules[i].bounds(due.answer));
        return rules[i].passes(tally, due.answer);
      });
    };
    if (!passes(false)) continue;
    if (!are_constants || !passes(true)) return {flaw};
    doubts.starts_with_its_answer = flaw == Flaw::idling_passes;
  }
  return doubts;
}

const char* reason_for(Flaw flaw) {
  switch (flaw) {
    case Flaw::zeros_pass:
      return "outputs of all zeros would pass";
    case Flaw::idling_passes:
      return "a kernel that does nothing would pass";
    case Flaw::no_numbers:
      return "the reference gives only NaN or infinity for an output";
    case Flaw::own_reference:
      break;
  }
  return "the kernel is its own reference, under the same launch";
}

}  // namespace kerngauge::measure
