#include "suites/kernel/own_subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "device/backend.hpp"
#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/contents.hpp"
#include "suites/kernel/signature.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites::kernel {
namespace {

using results::Flaw;

class OwnSubject final : public measure::Subject {
 public:
  OwnSubject(const Spec& spec, Configuration configuration, Shelf& shelf, std::uint64_t seed,
             bool hot_cache)
      : spec_(spec),
        configuration_(std::move(configuration)),
        shelf_(shelf),
        sets_(*shelf.sets),
        stage_(sets_.stage()),
        hot_cache_(hot_cache),
        kernel_(bound(configuration_.launch, spec.call)) {
    measure::InputSets::Source source{.contents = [this, seed](unsigned set) {
      return contents_of(spec_, configuration_, seed, set);
    }};
    if (spec.reference) {
      reference_ = bound(*configuration_.reference, *spec.reference);
      source.launch_reference = [this] { reference_->launch(stage_.stream().queue()); };
      source.is_yardstick = !has_one_kernel();
    }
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
    if (hot_cache_) stage_.warm();
  }
  void restore() override { stage_.restore(sets_.starts(set_)); }
  void launch() override {
    is_stage_sound_ = false;
    kernel_->launch(stage_.stream().queue());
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
    if (std::ranges::none_of(operands(), rests_on_it) || !has_one_kernel()) return false;
    const device::Geometry& a = configuration_.launch.geometry;
    const device::Geometry& b = configuration_.reference->geometry;
    return a.groups == b.groups && a.local == b.local;
  }

  [[nodiscard]] std::string reference_name() const override {
    std::set<std::string> names;
    for (const Argument& array : spec_.arguments) {
      if (const auto* file = std::get_if<DataFile>(&array.expected)) {
        names.insert(file->path.filename().string());
      } else if (is_given(array.expected)) {
        names.insert("the expression");
      } else if (array.is_output && spec_.reference) {
        names.insert("the kernel " + spec_.reference->kernel);
      }
    }
    return names.empty() ? "nothing" : fmt::to_string(fmt::join(names, " and "));
  }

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
  [[nodiscard]] device::Kernel& kernel_of(const Launch& launch) const {
    return stage_.stream().device().backend().kernel(launch.program);
  }

  [[nodiscard]] bool has_one_kernel() const {
    return kernel_of(configuration_.launch).symbol == kernel_of(*configuration_.reference).symbol;
  }

  [[nodiscard]] std::unique_ptr<device::Binding> bound(const Launch& launch,
                                                       const Call& call) const {
    device::OwnArguments arguments;
    for (std::size_t i = 0, operand = 0; i < spec_.arguments.size(); ++i) {
      if (spec_.arguments[i].count) {
        arguments.emplace_back(*stage_.array(operand++, &call != &spec_.call).on_device());
      } else {
        arguments.emplace_back(configuration_.scalars[i].bytes);
      }
    }
    try {
      return stage_.stream().device().backend().bind(kernel_of(launch), launch.geometry, arguments);
    } catch (const InvalidArgument& cause) {
      call.place.refuse(cause.what());
    }
  }

  template <class Step>
  std::invoke_result_t<Step> blaming_the_reference(const Step& step) {
    try {
      return step();
    } catch (const measure::ReferenceFault& fault) {
      is_stage_sound_ = false;
      spec_.reference.value().place.refuse(fault.what());
    }
  }

  const Spec& spec_;
  Configuration configuration_;
  Shelf& shelf_;
  measure::InputSets& sets_;
  measure::Stage& stage_;
  bool hot_cache_;
  std::unique_ptr<device::Binding> kernel_, reference_;
  unsigned set_ = 0;
  bool is_stage_sound_ = true;
};

}  // namespace

std::unique_ptr<measure::Subject> own_subject(const Spec& spec, Shelf& shelf, const Stream& stream,
                                              const results::Params& params, std::uint64_t seed) {
  const Device& device = stream.device();
  Configuration configuration = Configurer(spec).configure(params);
  check_signature(spec, spec.call,
                  device.backend().kernel(configuration.launch.program).parameters);
  if (spec.reference)
    check_signature(spec, *spec.reference,
                    device.backend().kernel(configuration.reference->program).parameters);

  results::Params key{{"", seed}};
  for (const std::string& axis : data_axes(spec))
    key.emplace_back(axis, *results::find(params, axis));
  const bool is_suspect = std::exchange(shelf.is_suspect, false);
  if (!shelf.sets || shelf.key != key || shelf.device != device ||
      (is_suspect && !shelf.sets->is_intact())) {
    shelf.sets.reset();
    shelf.sets.emplace(stream, operands_of(spec, configuration), seed);
    shelf.key = std::move(key);
    shelf.device = device;
  }
  return std::make_unique<OwnSubject>(spec, std::move(configuration), shelf, seed,
                                      wants_hot_cache(params));
}

}  // namespace kerngauge::suites::kernel
