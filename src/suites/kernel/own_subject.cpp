#include "suites/kernel/own_subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/bound_steps.hpp"
#include "suites/kernel/contents.hpp"
#include "suites/kernel/signature.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites::kernel {
namespace {

using results::Flaw;

class OwnSubject final : public measure::Subject {
 public:
  OwnSubject(Configuration configuration, std::vector<std::string> warnings, Shelf& shelf,
             std::uint64_t seed)
      : configuration_(std::move(configuration)),
        spec_(*configuration_.spec),
        warnings_(std::move(warnings)),
        shelf_(shelf),
        sets_(*shelf.sets),
        stage_(sets_.stage()),
        hot_cache_(wants_hot_cache(configuration_.params)),
        kernel_(std::in_place, configuration_, configuration_.launches, stage_) {
    measure::InputSets::Source source{
        .contents = [this, seed](unsigned set) { return contents_of(configuration_, seed, set); }};
    if (!spec_.reference.empty()) {
      reference_.emplace(configuration_, configuration_.reference, stage_);
      source.launch_reference = [this] {
        reference_->load();
        reference_->launch();
        reference_->copy_back();
      };
      source.is_yardstick = shared_step() == nullptr;
    }
    if (!source.is_yardstick && !is_own_reference())
      warnings_.push_back(
          fmt::format("the reference launches {} too, so a mistake in that may go unseen",
                      shared_step()->kernel));
    sets_.serve(std::move(source));
  }

  /// After a trespass, the guard zones and the inputs are no longer what the stage takes them for.
  ~OwnSubject() override {
    kernel_.reset();
    reference_.reset();
    if (!is_stage_sound_) shelf_.sets.reset();
  }

  [[nodiscard]] std::span<const measure::Operand> operands() const override {
    return stage_.operands();
  }
  [[nodiscard]] unsigned input_sets() const override { return sets_.size(); }

  const measure::Expectations& expectations(unsigned set) override {
    return *blaming_the_reference([&] { return &sets_.expectations(set); });
  }
  bool renew_answers(unsigned set) override {
    shelf_.is_suspect = true;
    return blaming_the_reference([&] { return sets_.renew_answers(set); });
  }

  void reset(unsigned set) override {
    set_ = set;
    stage_.reset(*blaming_the_reference([&] { return &sets_.starts(set); }));
    kernel_->load();
    if (hot_cache_) stage_.warm();
  }
  void restore() override {
    stage_.restore(sets_.starts(set_));
    kernel_->reload();
  }
  void launch() override { launch_steps(0, spec_.steps.size()); }
  void launch_steps(std::size_t first, std::size_t end) override {
    is_stage_sound_ = false;
    kernel_->launch(first, end);
  }
  void collect() override {
    kernel_->copy_back();
    stage_.sort_unordered(false);
  }

  [[nodiscard]] measure::Store output(std::size_t operand) const override {
    return stage_.array(operand);
  }
  std::vector<measure::Trespass> trespasses() override {
    std::vector<measure::Trespass> all = stage_.trespasses(sets_.starts(set_));
    is_stage_sound_ = all.empty();
    return all;
  }

  [[nodiscard]] bool is_own_reference() const override {
    const auto rests_on_it = [](const measure::Operand& operand) {
      return operand.reference_type && !operand.given_type;
    };
    const auto are_alike = [&](std::size_t a, std::size_t b) {
      const auto is_scratch = [](const Argument& one) {
        return one.array() != nullptr && one.array()->is_scratch;
      };
      return a == b || (is_scratch(spec_.arguments[a]) && is_scratch(spec_.arguments[b]));
    };
    const auto is_repeated = [&](const Launch& a) {
      return std::ranges::any_of(configuration_.reference, [&](const Launch& b) {
        return have_one_kernel(a, b) &&
               std::ranges::equal(a.step->arguments, b.step->arguments, are_alike) &&
               a.step->options == b.step->options && a.geometry.groups == b.geometry.groups &&
               a.geometry.local == b.geometry.local;
      });
    };
    return std::ranges::any_of(operands(), rests_on_it) &&
           std::ranges::all_of(configuration_.launches, is_repeated);
  }

  [[nodiscard]] std::string reference_name() const override {
    Names names;
    for (const Argument& argument : spec_.arguments) {
      if (argument.array() != nullptr && argument.array()->is_output)
        names.insert(answer_name(argument));
    }
    names.erase("");
    return names.empty() ? "nothing" : fmt::to_string(fmt::join(names, " and "));
  }
  [[nodiscard]] std::vector<std::string> warnings() const override { return warnings_; }

  [[nodiscard]] std::string remedy_for(Flaw flaw) const override {
    switch (flaw) {
      case Flaw::zeros_pass:
        return "use tolerance = \"auto\" or a tighter one, or fills that give larger answers";
      case Flaw::idling_passes:
        return "use a tighter tolerance, or fills that the kernel has to change";
      case Flaw::no_numbers:
        return "use fills on which the answers are numbers";
      case Flaw::own_reference:
        break;
    }
    return "give expect, or a plain kernel as the reference";
  }

 private:
  [[nodiscard]] bool have_one_kernel(const Launch& a, const Launch& b) const {
    device::Backend& backend = stage_.stream().device().backend();
    return a.step->source->fingerprint == b.step->source->fingerprint &&
           backend.kernel(a.program).interface.symbol == backend.kernel(b.program).interface.symbol;
  }

  /// A step whose kernel the reference launches too. Null if there is none.
  [[nodiscard]] const Step* shared_step() const {
    const auto shared =
        std::ranges::find_first_of(configuration_.launches, configuration_.reference,
                                   std::bind_front(&OwnSubject::have_one_kernel, this));
    return shared == configuration_.launches.end() ? nullptr : shared->step;
  }

  /// It is empty if nothing checks the output.
  [[nodiscard]] std::string answer_name(const Argument& output) const {
    const Origin& expected = output.array()->expected;
    if (const auto* file = std::get_if<DataFile>(&expected)) return file->path.filename().string();
    if (is_given(expected)) return "the expression";
    if (spec_.python)
      return fmt::format("{}:{}", spec_.python->file.filename().string(), spec_.python->name);
    if (!spec_.passes(output, spec_.reference)) return "";
    std::vector<std::string> kernels;
    for (const Step& step : spec_.reference) {
      if (std::ranges::count(kernels, step.kernel) == 0) kernels.push_back(step.kernel);
    }
    return fmt::format("the kernel{} {}", kernels.size() > 1 ? "s" : "", fmt::join(kernels, ", "));
  }

  template <class Action>
  std::invoke_result_t<Action> blaming_the_reference(const Action& action) {
    try {
      return action();
    } catch (const measure::ReferenceFault& fault) {
      is_stage_sound_ = false;
      spec_.reference.at(0).place.refuse(fault.what());
    }
  }

  Configuration configuration_;
  const Spec& spec_;
  std::vector<std::string> warnings_;
  Shelf& shelf_;
  measure::InputSets& sets_;
  measure::Stage& stage_;
  bool hot_cache_;
  std::optional<BoundSteps> kernel_, reference_;
  unsigned set_ = 0;
  bool is_stage_sound_ = true;
};

}  // namespace

std::unique_ptr<measure::Subject> own_subject(const Spec& spec, Shelf& shelf, const Stream& stream,
                                              const results::Params& params, std::uint64_t seed) {
  const Device& device = stream.device();
  Configuration configuration = Configurer(spec).configure(params);
  std::vector<std::string> warnings =
      check_signatures(configuration, [&](const Launch& launch) -> const device::Interface& {
        return device.backend().kernel(launch.program).interface;
      });

  results::Params key{{"", seed}};
  for (const std::string& axis : data_axes(spec))
    key.emplace_back(axis, *results::find(params, axis));
  const bool is_suspect = std::exchange(shelf.is_suspect, false);
  if (!shelf.sets || shelf.key != key || shelf.device != device ||
      (is_suspect && !shelf.sets->is_intact())) {
    shelf.sets.reset();
    shelf.sets.emplace(stream, operands_of(configuration), seed);
    shelf.key = std::move(key);
    shelf.device = device;
  }
  return std::make_unique<OwnSubject>(std::move(configuration), std::move(warnings), shelf, seed);
}

}  // namespace kerngauge::suites::kernel
