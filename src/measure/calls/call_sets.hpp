// A callable's input sets, with what its reference answers to each.
#pragma once

#include "measure/calls/callable.hpp"
#include "measure/judge/stage.hpp"

namespace kerngauge::measure {

/// What an output must be like, apart from its values.
struct Form {
  std::string name;
  Element type;
  std::vector<std::uint64_t> shape;
  bool is_on_device = true;

  static Form of(const View& view) {
    return {view.name, view.layout.type, view.layout.shape, view.span.on_device() != nullptr};
  }
  [[nodiscard]] std::uint64_t count() const { return Layout{type, shape}.count(); }
  /// As in "f32[4, 8]".
  [[nodiscard]] std::string text() const;
};

class CallSets {
 public:
  struct Set {
    Starts starts;
    std::vector<Form> forms;  ///< One for each output.
    /// A place for each argument, which stays empty, and then one for each output.
    Expectations expectations;
    /// The reference's own results, by their places there, where its run in f64 is far from them.
    std::map<std::size_t, Answer> other_answers;
  };

  /// Makes set 0. Throws InvalidArgument if the reference is random or writes where it must not.
  CallSets(const Stream& stream, Callable& callable, std::uint64_t seed);

  [[nodiscard]] Stage& stage() { return stage_; }
  [[nodiscard]] Callable& callable() const { return callable_; }
  /// How many it holds at once. Any later set takes the last one's place.
  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(places_.size()); }
  /// Makes the set if it is not there.
  const Set& held(unsigned set);

  /// Makes the set's `other_answers` the ones to meet, and tells whether it had any.
  bool take_other_answers(unsigned set);

  /// Puts a set on the stage, and readies a call on it.
  void ready(Callee callee, unsigned set);
  /// Tries to have so many bytes to spare on the device, and tells whether it has.
  bool make_room(
      std::uint64_t bytes) const;  // NOLINT(modernize-use-nodiscard): trying may be enough.
  /// Whether an argument's values differ between the sets that it holds.
  [[nodiscard]] bool varies(std::size_t argument);
  /// Whether some answer comes from arguments that are wider than the judged function's.
  [[nodiscard]] bool has_exact_answers() const { return has_exact_answers_; }
  /// Whether the run in f64 bears on some output, so that the reference is not its only judge.
  [[nodiscard]] bool has_second_opinion() const { return has_second_opinion_; }
  /// What the user should know of the answers.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  [[nodiscard]] Starts starts_of(unsigned number);
  [[nodiscard]] Set made(unsigned number);
  std::vector<View> run(Callee callee, const Starts& starts);
  [[nodiscard]] std::vector<View> exact_outputs(const Starts& starts);
  void expect(const View& own, const View* exact, Set& set);
  [[nodiscard]] bool is_far(const Tally& of_reference, const Answer& exact) const;
  std::vector<View> outputs_kept(Callee callee, const Starts& starts);
  void require_repeatable(Callee callee, const Starts& starts, std::span<const View> first);
  [[nodiscard]] Store kept(const View& view) const;
  [[nodiscard]] Store packed(const View& view) const;

  Callable& callable_;
  const Callable::Traits& traits_;
  Stream stream_;
  std::uint64_t seed_;
  Stage stage_;
  std::vector<Store> spans_;
  std::vector<std::optional<Store>> fixed_;
  bool tries_exact_;
  bool is_repeatable_ = false;
  bool has_exact_answers_ = false;
  bool has_second_opinion_ = false;
  std::optional<std::vector<Form>> first_forms_;
  std::vector<std::optional<Set>> places_;
  std::vector<std::string> warnings_;
};

}  // namespace kerngauge::measure
