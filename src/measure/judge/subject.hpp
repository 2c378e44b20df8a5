// What the judge needs of a computation. Input sets have numbers, and a number always gives the
// same inputs.
#pragma once

#include "measure/clock.hpp"
#include "measure/judge/inspector.hpp"
#include "measure/judge/operand.hpp"
#include "results/results.hpp"

namespace kerngauge::measure {

/// The judge asks for no more unseen input sets than these in one row.
inline constexpr unsigned most_unseen_sets = 16;

/// What is known of one output under one input set.
struct Expectation {
  Answer answer;
  /// The error of a reference that computes in the output's own type, where the answer is exact.
  std::optional<Tally> of_reference;
  /// What the output holds before a launch, unless that is poison.
  std::optional<Store> start;
};

/// One for each operand. Only outputs that something checks have a value.
using Expectations = std::vector<std::optional<Expectation>>;

/// Bytes that a launch wrote where it must not.
struct Trespass {
  std::uint64_t bytes;
  std::string where;  ///< As in "outside y".
};

class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual std::span<const Operand> operands() const = 0;
  /// How many sets, from number 0 on, it can hold at once. Any other set takes the last one's
  /// place.
  [[nodiscard]] virtual unsigned input_sets() const = 0;

  /// The computation may have seen the sets below this number before the judge came.
  [[nodiscard]] virtual unsigned first_unseen_set() const { return 0; }

  /// Makes the set if need be. The result is valid until another set is asked for.
  virtual const Expectations& expectations(unsigned set) = 0;
  /// Replaces the set's answers if others may be right, as where they were taken over from another
  /// subject, and then gives true. The judge asks before it blames a launch. The outputs must stay
  /// as they are.
  virtual bool renew_answers(unsigned set) = 0;

  /// Readies a launch on this set: its inputs are in place, and all else is poisoned.
  virtual void reset(unsigned set) = 0;
  /// Puts back only what a launch both reads and writes.
  virtual void restore() = 0;
  virtual void launch() = 0;
  /// Makes only a part of a launch that has several steps: those from `first` up to `end`.
  virtual void launch_steps(std::size_t /*first*/, std::size_t /*end*/) {}
  /// Brings the last launch's outputs into the place and the order in which they are compared.
  virtual void collect() {}

  /// Null if events on the judge's stream can time a launch.
  virtual Clock* clock() { return nullptr; }

  /// Why the last launch's outputs cannot be compared at all, if so. It is asked first.
  virtual std::optional<std::string> misfit() { return std::nullopt; }
  /// What the last launch left.
  [[nodiscard]] virtual Store output(std::size_t operand) const = 0;
  virtual std::vector<Trespass> trespasses() = 0;
  /// Why the last launch's outputs were wrong, if it can find that out.
  virtual std::optional<std::string> cause_of_fault() { return std::nullopt; }
  /// What to tell the user of a launch that is right on set 0 and wrong on another, if anything.
  [[nodiscard]] virtual std::optional<std::string> advice_on_later_sets() const {
    return std::nullopt;
  }

  /// Whether the answers come from the very code and launch that is judged.
  [[nodiscard]] virtual bool is_own_reference() const = 0;
  /// What the answers come from, as in "the expression".
  [[nodiscard]] virtual std::string reference_name() const = 0;
  /// For the row, whether it is right or wrong.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
  /// What the user can do about a flaw.
  [[nodiscard]] virtual std::string remedy_for(results::Flaw flaw) const = 0;
};

}  // namespace kerngauge::measure
