#include "measure/calls/call_subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <thread>

#include "measure/calls/reshape.hpp"

namespace kerngauge::measure {
namespace {

using results::Flaw;

/// How long a wrong output is watched for work that is still arriving.
constexpr Seconds watching_time{0.1};

/// A function outlives its row, and may remember the sets of an earlier one. So each row gets
/// numbers that none has had, and as many as the judge can ask for.
unsigned unused_set_numbers() {
  static std::atomic<unsigned> last = 0;
  return last += most_unseen_sets;
}

std::string names_in(const auto& outputs) {
  std::vector<std::string> names;
  for (const auto& output : outputs) names.push_back(output.name);
  return names.empty() ? "no array" : fmt::to_string(fmt::join(names, ", "));
}

std::optional<std::string> misfit_of(const Outcome& outcome, std::span<const Form> forms) {
  if (outcome.refusal) return "it " + *outcome.refusal;
  if (!std::ranges::equal(outcome.outputs, forms, {}, &View::name, &Form::name))
    return fmt::format("it gives {}, where the reference gives {}", names_in(outcome.outputs),
                       names_in(forms));
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const Form got = Form::of(outcome.outputs[i]);
    if (got.type != forms[i].type || got.shape != forms[i].shape)
      return fmt::format("{} is {}, where the reference's is {}", got.name, got.text(),
                         forms[i].text());
    // The device's clock would miss the host's share of the work.
    if (!got.is_on_device && forms[i].is_on_device && got.count() > 1)
      return fmt::format("{} is on the host, where the reference's is on the device", got.name);
  }
  return std::nullopt;
}

class CallSubject final : public Subject, CallClock::Call {
 public:
  CallSubject(CallSets& sets, const CallChoices& choices)
      : sets_(sets),
        stage_(sets.stage()),
        callable_(sets.callable()),
        choices_(choices),
        clock_(stage_.stream(), *this, choices.clock),
        operands_(stage_.operands().begin(), stage_.operands().end()) {
    // Nobody doubts that the reference does its work, so it needs no unseen inputs.
    for (std::size_t i = 0; i < operands_.size(); ++i)
      operands_[i].varies = choices.callee == Callee::function && sets.varies(i);
    const CallSets::Set& first = sets.held(0);
    for (const Form& form : first.forms) {
      const std::optional<Expectation>& due = first.expectations[operands_.size()];
      operands_.push_back(
          {.name = form.name,
           .type = form.type,
           .count = form.count(),
           .role = Operand::Role::output,
           .given_type = due ? std::optional(due->answer.values.type()) : std::nullopt,
           .tolerance = form.type.is_float() ? choices.tolerance : Tolerance{},
           .shape = form.shape});
    }
    room_.resize(first.forms.size());
  }

  [[nodiscard]] std::span<const Operand> operands() const override { return operands_; }
  [[nodiscard]] unsigned input_sets() const override { return sets_.size(); }
  [[nodiscard]] unsigned first_unseen_set() const override { return first_unseen_set_; }
  const Expectations& expectations(unsigned set) override { return sets_.held(set).expectations; }
  bool renew_answers(unsigned set) override { return sets_.take_other_answers(set); }

  void reset(unsigned set) override {
    set_ = set;
    outcome_.reset();
    copies_.clear();
    // Memory cannot be had behind a shut gate.
    for (std::size_t i = 0; const Form& form : sets_.held(set).forms) {
      std::optional<Buffer>& room = room_[i++];
      const std::size_t bytes = form.count() * form.type.bytes;
      if (room && room->size() == bytes) continue;
      sets_.make_room(bytes);
      room.emplace(stage_.stream().device(), bytes);
    }
    sets_.ready(choices_.callee, set);
    if (choices_.hot_cache) stage_.warm();
  }
  void restore() override { stage_.restore(sets_.held(set_).starts); }
  void launch() override {
    outcome_.reset();
    is_kept_ = false;
    duration_ = callable_.call();
    clock_.follow();
  }
  Clock* clock() override { return &clock_; }

  std::optional<std::string> misfit() override {
    if (!is_kept_) {
      clock_.finish();
      collect();
      keep();
    }
    return misfit_;
  }
  [[nodiscard]] Store output(std::size_t operand) const override {
    return copies_[operand - stage_.operands().size()];
  }
  std::vector<Trespass> trespasses() override { return stage_.trespasses(sets_.held(set_).starts); }

  std::optional<std::string> cause_of_fault() override {
    std::this_thread::sleep_for(watching_time);
    clock_.finish();
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      const View& output = outcome_->outputs[i];
      const std::pair then_and_now{copies_[i], Store(packed_on_host(output, stage_.stream()))};
      if (stage_.inspector().differences({&then_and_now, 1})[0] != 0)
        return fmt::format(
            "{} was still being written after the call had returned; wait for other threads before "
            "returning",
            output.name);
    }
    return std::nullopt;
  }
  [[nodiscard]] std::optional<std::string> advice_on_later_sets() const override {
    if (!callable_.traits().needs_varying) return std::nullopt;
    return "it is right on the inputs as given, and only the varied ones fail: either it reuses an "
           "earlier result, or an input must keep its values, and then its position belongs in "
           "fixed=";
  }

  [[nodiscard]] bool is_own_reference() const override {
    return callable_.traits().is_own_reference && !sets_.has_second_opinion();
  }
  [[nodiscard]] std::string reference_name() const override {
    const Callable::Traits& traits = callable_.traits();
    if (!traits.has_exact && !traits.has_reference) return "nothing";
    return sets_.has_exact_answers() ? "the reference in f64" : "the reference";
  }
  [[nodiscard]] std::string remedy_for(Flaw flaw) const override {
    switch (flaw) {
      case Flaw::zeros_pass:
        return "use a tighter tolerance, or inputs that give larger and better conditioned answers";
      case Flaw::idling_passes:
        return "let the reference write the outputs, and start them with other values";
      case Flaw::no_numbers:
        return "use inputs on which the answers are numbers";
      case Flaw::own_reference:
        break;
    }
    return "that serves only where it also runs in a wider type, so give another reference";
  }

 private:
  [[nodiscard]] Seconds duration() const override { return duration_; }

  void collect() override {
    const std::vector<Form>& forms = sets_.held(set_).forms;
    outcome_ = forms.empty() ? Outcome{} : callable_.outcome();
    misfit_ = misfit_of(*outcome_, forms);
  }

  void keep() override {
    is_kept_ = true;
    copies_.clear();
    for (std::size_t i = 0; !misfit_ && i < outcome_->outputs.size(); ++i) {
      const View& output = outcome_->outputs[i];
      if (output.span.on_device() == nullptr) {
        copies_.emplace_back(packed_on_host(output, stage_.stream()));
        continue;
      }
      pack(output, *room_[i], stage_.stream());
      copies_.emplace_back(output.layout.type, *room_[i]);
    }
  }

  CallSets& sets_;
  Stage& stage_;
  Callable& callable_;
  CallChoices choices_;
  CallClock clock_;
  unsigned first_unseen_set_ = unused_set_numbers();
  std::vector<Operand> operands_;
  std::vector<std::optional<Buffer>> room_;  ///< For the copies of the outputs.

  // Of the last call.
  unsigned set_ = 0;
  Seconds duration_{0};
  std::optional<Outcome> outcome_;
  std::optional<std::string> misfit_;
  std::vector<Store> copies_;
  bool is_kept_ = false;
};

}  // namespace

std::unique_ptr<Subject> call_subject(CallSets& sets, const CallChoices& choices) {
  return std::make_unique<CallSubject>(sets, choices);
}

}  // namespace kerngauge::measure
