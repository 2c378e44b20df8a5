#include "measure/calls/call_sets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "device/cuda/all_streams.hpp"
#include "measure/calls/reshape.hpp"
#include "measure/judge/rule.hpp"
#include "system/memory.hpp"

namespace kerngauge::measure {
namespace {

/// More than the flush of L2 takes.
constexpr std::uint64_t flush_room = 256 * MiB;

bool is_widened(const CallArgument& argument) {
  return argument.layout.type.is_float() && argument.layout.type != f64;
}

bool may_vary(const CallArgument& argument, const Callable::Traits& traits) {
  return argument.is_filled && !argument.is_fixed &&
         (!traits.needs_varying || argument.layout.type.is_float());
}

/// The stage knows an argument only as a span, which a call may write or may not.
std::vector<Operand> spans_of(const Callable::Traits& traits) {
  std::vector<Operand> operands;
  for (const CallArgument& argument : traits.arguments) {
    operands.push_back({.name = argument.name,
                        .type = argument.layout.type,
                        .count = argument.layout.span(),
                        .role = argument.is_written ? Operand::Role::scratch : Operand::Role::input,
                        .is_filled = argument.is_filled,
                        .varies = may_vary(argument, traits)});
  }
  return operands;
}

/// The other half is for the callables, the driver and other programs.
std::uint64_t half_of_free_memory(const Device& device) {
  return (device.info().api == Api::cuda ? device::cuda::free_bytes(device)
                                         : system::available_memory()) /
         2;
}

/// How many bytes may be taken. If that is under `wanted`, the callable's libraries give theirs
/// back.
std::uint64_t spare_bytes(const Device& device, Callable& callable, std::uint64_t wanted) {
  if (const std::uint64_t spare = half_of_free_memory(device); spare >= wanted) return spare;
  callable.release_cached_memory();
  return half_of_free_memory(device);
}

Stage stage_for(const Stream& stream, Callable& callable, std::uint64_t seed) {
  std::vector<Operand> spans = spans_of(callable.traits());
  spare_bytes(stream.device(), callable, Stage::bytes_for(spans));
  return {stream, std::move(spans), seed};
}

std::uint64_t bytes_in(const CallSets::Set& set, std::span<const Operand> arguments) {
  const auto bytes_of = [](const Store& store) { return store.size() * store.type().bytes; };
  std::uint64_t bytes = 0;
  for (const Operand& argument : arguments) bytes += argument.varies ? argument.bytes() : 0;
  for (const std::optional<Expectation>& due : set.expectations) {
    if (due) bytes += bytes_of(due->answer.values) + (due->start ? bytes_of(*due->start) : 0);
  }
  return bytes;
}

bool have_like_outputs(const CallSets::Set& a, const std::vector<Form>& forms) {
  return std::ranges::equal(a.forms, forms, [](const Form& x, const Form& y) {
    return x.name == y.name && x.type == y.type;
  });
}

}  // namespace

std::string Form::text() const { return fmt::format("{}[{}]", type.name, fmt::join(shape, ", ")); }

CallSets::CallSets(const Stream& stream, Callable& callable, std::uint64_t seed)
    : callable_(callable),
      traits_(callable.traits()),
      stream_(stream),
      seed_(seed),
      stage_(stage_for(stream, callable, seed)),
      fixed_(traits_.arguments.size()),
      tries_exact_(traits_.has_exact) {
  for (std::size_t i = 0; i < traits_.arguments.size(); ++i) spans_.push_back(stage_.array(i));
  places_.emplace_back(made(0));
  if (std::ranges::none_of(stage_.operands(), &Operand::varies)) return;
  const std::uint64_t each = std::max<std::uint64_t>(bytes_in(*places_[0], stage_.operands()), 1);
  // Making a further set takes room as well, for the reference's arguments and outputs in f64.
  std::uint64_t working = 0;
  for (const Operand& span : stage_.operands()) working += span.count * f64.bytes;
  for (const Form& form : places_[0]->forms) working += form.count() * f64.bytes;
  const std::uint64_t more = wanted_sets(each) - 1;
  const std::uint64_t spare = spare_bytes(stream.device(), callable, more * each + working / 2);
  places_.resize(1 + std::min(more, (spare - std::min(spare, working / 2)) / each));
}

bool CallSets::make_room(std::uint64_t bytes) const {
  return bytes <= MiB || bytes <= spare_bytes(stream_.device(), callable_, bytes);
}

Store CallSets::kept(const View& view) const {
  const std::uint64_t bytes = view.layout.count() * view.layout.type.bytes;
  if (view.span.on_device() == nullptr || !make_room(bytes))
    return Store(packed_on_host(view, stream_));
  const Buffer copy(stream_.device(), bytes);
  pack(view, copy, stream_);
  return {view.layout.type, copy};
}

Store CallSets::packed(const View& view) const {
  return is_packed(view.layout) ? view.span : kept(view);
}

Starts CallSets::starts_of(unsigned number) {
  callable_.forget();
  const std::vector<std::optional<Store>> given = callable_.inputs(number);
  if (stream_.device().info().api == Api::cuda) device::cuda::AllStreams(stream_).finish();
  Starts starts{number, fixed_, std::vector<std::optional<Store>>(fixed_.size())};
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!given[i] || fixed_[i]) continue;
    const Operand& operand = stage_.operands()[i];
    given[i]->copy_to(*spans_[i].on_device(), stream_);
    if (operand.varies && traits_.needs_varying)
      vary(spans_[i], dialect::kg_mixed(seed_) + i, number, stream_);
    starts.of_kernel[i] = kept({"", Layout::row(operand.type, operand.count), spans_[i]});
    if (!operand.varies) fixed_[i] = starts.of_kernel[i];
  }
  stream_.finish();
  return starts;
}

std::vector<View> CallSets::run(Callee callee, const Starts& starts) {
  callable_.forget();
  stage_.reset(starts);
  std::vector<Store> spans = spans_;
  for (std::size_t i = 0; i < spans.size() && callee == Callee::exact; ++i) {
    if (!is_widened(traits_.arguments[i])) continue;
    make_room(spans[i].size() * f64.bytes);
    spans[i] = widened(spans[i], stream_);
  }
  stream_.finish();
  callable_.ready(callee, starts.set, spans);
  callable_.call();
  Outcome outcome = callable_.outcome();
  if (stream_.device().info().api == Api::cuda) device::cuda::AllStreams(stream_).finish();
  if (outcome.refusal) throw InvalidArgument("the reference " + *outcome.refusal);
  if (const auto faults = stage_.trespasses(starts); !faults.empty()) {
    throw InvalidArgument(fmt::format(
        "the reference wrote {} bytes {}; it may write only the arguments that are outputs",
        faults[0].bytes, faults[0].where));
  }
  return std::move(outcome.outputs);
}

/// The views are copies. There are none if the reference cannot run in f64.
std::vector<View> CallSets::exact_outputs(const Starts& starts) {
  if (!tries_exact_) return {};
  const auto give_up = [&](const char* cause) {
    tries_exact_ = false;
    warnings_.push_back(fmt::format(
        "there is no exact answer, so the error is the distance from the reference; in f64 {}",
        cause));
    return std::vector<View>();
  };
  try {
    return outputs_kept(Callee::exact, starts);
  } catch (const NoExactAnswer& failure) {
    return give_up(failure.what());
  } catch (const OutOfMemory& failure) {
    if (!traits_.has_reference) throw;
    return give_up(failure.what());
  }
}

/// Rounding does not cost two thirds of the shortest type's bits, unless the problem is hopeless. A
/// few values may be small by chance, and show nothing.
bool CallSets::is_far(const Tally& of_reference, const Answer& exact) const {
  unsigned precision = exact.output_type.precision();
  for (const CallArgument& argument : traits_.arguments) {
    if (argument.layout.type.is_float())
      precision = std::min(precision, argument.layout.type.precision());
  }
  return !traits_.is_own_reference && of_reference.lost == 0 && exact.survey.numbers >= 16 &&
         exact.rms_error(of_reference) > std::exp2(-(precision / 3.0)) * exact.rms();
}

void CallSets::expect(const View& own, const View* exact, Set& set) {
  const Element& type = own.layout.type;
  const Inspector& inspector = stage_.inspector();
  const bool has_exact = exact != nullptr && exact->layout.shape == own.layout.shape &&
                         exact->layout.type.is_float() == type.is_float();
  Expectation& due = set.expectations.back().emplace(
      Expectation{inspector.survey(has_exact ? exact->span : kept(own), type)});
  if (own.argument && set.starts.of_kernel[*own.argument])
    due.start =
        packed({"", traits_.arguments[*own.argument].layout, *set.starts.of_kernel[*own.argument]});
  if (!has_exact) return;
  const bool is_wider = type.is_float() && exact->layout.type.precision() > type.precision();
  has_exact_answers_ |= is_wider && !first_forms_;
  has_second_opinion_ |= is_wider;
  if (!traits_.has_reference) return;

  const Tally of_reference = inspector.tally(packed(own), due.answer, {});
  if (!type.is_float()) {
    // An index or a mask may rightly differ in f64, and then the reference's own result holds.
    has_second_opinion_ |= of_reference.wrong == 0;
    if (of_reference.wrong != 0) due.answer = inspector.survey(kept(own), type);
  } else if (is_far(of_reference, due.answer)) {
    set.other_answers.emplace(set.expectations.size() - 1, inspector.survey(kept(own), type));
  } else {
    due.of_reference = of_reference;
  }
}

bool CallSets::take_other_answers(unsigned set) {
  held(set);
  Set& known = *places_[std::min(set, size() - 1)];
  if (known.other_answers.empty()) return false;
  for (auto& [place, answer] : std::exchange(known.other_answers, {}))
    known.expectations[place]->answer = std::move(answer);
  if (std::exchange(has_exact_answers_, false))
    warnings_.emplace_back(
        "the error is the distance from the reference, which gives quite another result in f64; "
        "either it depends on its arguments' type, or the problem is ill-conditioned");
  return true;
}

CallSets::Set CallSets::made(unsigned number) {
  Set set{.starts = starts_of(number), .expectations = Expectations(spans_.size())};
  // What a reference builds on its first call and keeps must not be built in f64.
  if (!first_forms_ && traits_.has_reference && tries_exact_) run(Callee::reference, set.starts);
  const std::vector<View> exact = exact_outputs(set.starts);
  std::vector<View> own;
  if (traits_.has_reference) {
    if (!is_repeatable_) outputs_kept(Callee::reference, set.starts);
    own = run(Callee::reference, set.starts);
  } else {
    for (const View& output : exact) {
      const std::size_t argument = output.argument.value();
      own.push_back({output.name, traits_.arguments[argument].layout, spans_[argument], argument});
    }
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    set.forms.push_back(Form::of(own[i]));
    set.expectations.emplace_back();
    if (own[i].layout.count() != 0)
      expect(own[i], exact.size() == own.size() ? &exact[i] : nullptr, set);
  }
  stream_.finish();
  own.clear();
  callable_.forget();
  make_room(flush_room);
  if (!first_forms_ && !set.forms.empty() &&
      std::ranges::count(set.forms, 0U, &Form::count) == std::ssize(set.forms))
    throw InvalidArgument("all the reference's outputs are empty, so nothing can be checked");
  if (!first_forms_) first_forms_ = set.forms;
  if (!have_like_outputs(set, *first_forms_))
    throw InvalidArgument(
        "the reference must return the same arrays, in the same types, for all inputs");
  return set;
}

/// Two runs may differ by rounding, as they do where threads add in any order.
void CallSets::require_repeatable(Callee callee, const Starts& starts,
                                  std::span<const View> first) {
  const std::vector<View> second = run(callee, starts);
  const auto agree = [&](const View& a, const View& b) {
    if (a.layout.type != b.layout.type || a.layout.shape != b.layout.shape) return false;
    if (a.layout.count() == 0) return true;
    const Inspector& inspector = stage_.inspector();
    const Answer answer = inspector.survey(a.span, a.layout.type);
    // An f64 run may pass through f32, as it does where the reference casts its arguments.
    const Rule rule(
        {.type = a.layout.type == f64 ? f32 : a.layout.type, .tolerance = {.is_auto = true}});
    return rule.passes(inspector.tally(packed(b), answer, rule.bounds(answer)), answer);
  };
  if (std::ranges::equal(first, second, agree)) return;
  throw InvalidArgument(
      "the reference is random: two calls on the same inputs gave different results; turn dropout "
      "off, or pass the random numbers in as inputs");
}

/// The views' spans are packed copies, whatever their strides say.
std::vector<View> CallSets::outputs_kept(Callee callee, const Starts& starts) {
  std::vector<View> outputs = run(callee, starts);
  for (View& output : outputs) output.span = kept(output);
  stream_.finish();
  if (!std::exchange(is_repeatable_, true)) require_repeatable(callee, starts, outputs);
  return outputs;
}

const CallSets::Set& CallSets::held(unsigned set) {
  std::optional<Set>& place = places_[std::min(set, size() - 1)];
  if (!place || place->starts.set != set) {
    stream_.finish();  // An upload may still be reading the old set.
    place.reset();
    place = made(set);
  }
  return *place;
}

void CallSets::ready(Callee callee, unsigned set) {
  stage_.reset(held(set).starts);
  stream_.finish();
  callable_.ready(callee, set, spans_);
}

bool CallSets::varies(std::size_t argument) {
  if (!stage_.operands()[argument].varies) return false;
  if (size() == 1) return true;
  const Store first = *held(0).starts.of_kernel[argument];
  const auto digest_of = [&](const Store& store) {
    return stage_.inspector().survey(store, store.type()).survey.digest;
  };
  return first.size() != 0 && digest_of(first) != digest_of(*held(1).starts.of_kernel[argument]);
}

}  // namespace kerngauge::measure
