#include "suites/kernel/configuration.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <numeric>

#include "device/cuda/texture_references.cl.hpp"
#include "suites/kernel/data_files.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr std::uint64_t most_count = 16 * TiB;

/// To the preprocessor, True would be an unknown word, and so 0.
std::string macro_text(const results::Value& value) {
  std::string text = text_of(value);
  const auto truth = truth_in(text);
  return !truth || text == system::lower_case(text) ? text : *truth ? "1" : "0";
}

void set_axes(const results::Params& params, Calculator& calculator) {
  calculator.words.clear();
  for (const auto& [name, value] : params) {
    if (const auto number = number_in(value)) {
      calculator.variables[name] = *number;
    } else if (calculator.variables.contains(name)) {
      calculator.words[name] = text_of(value);
      calculator.variables[name] = std::nan("");
    }
  }
}

Values value_of(const Scalar& scalar, const results::Params& params, Calculator& calculator) {
  const Formula& formula = scalar.value;
  const auto* of_axis = std::get_if<std::uint64_t>(results::find(params, formula.text));
  Values value(scalar.type, 1);
  bool fits = false;
  if (formula.integer || of_axis != nullptr) {
    fits = value.set(0, formula.integer ? Whole{*formula.integer} : Whole{*of_axis});
  } else {
    const double number = calculator(formula);
    if (!scalar.type.is_float() && std::abs(number) >= measure::exact_integers)
      formula.place.refuse(
          "an expression cannot give an integer of 2^53 or more; write it as a number");
    fits = value.set(0, number);
  }
  if (!fits)
    formula.place.refuse(fmt::format("{} does not hold {}", scalar.type.name, calculator(formula)));
  return value;
}

Bytes bytes_of(const Argument& argument, const results::Params& params, Calculator& calculator) {
  const auto* members = std::get_if<Struct>(&argument.kind);
  Bytes bytes(members != nullptr ? members->bytes : argument.scalars()[0].type.bytes);
  for (const Scalar& scalar : argument.scalars()) {
    const Values value = value_of(scalar, params, calculator);
    std::memcpy(&bytes[scalar.offset], value.bytes.data(), value.bytes.size());
    calculator.variables[scalar.name] = value[0];
  }
  return bytes;
}

Instance instance_of(const Argument& argument, Calculator& calculator) {
  const Array& array = *argument.array();
  Instance instance{.count = 1};
  if (array.shape.empty()) instance.shape = shape_from_file(array);
  for (const Formula& side : array.shape)
    instance.shape.push_back(
        calculator.size(side, array.image ? "a side" : "count", 1, most_count));
  for (const std::uint64_t side : instance.shape) {
    if (Whole{instance.count} * side > most_count)
      argument.place.refuse(fmt::format("'{}' has over {} values", argument.name, most_count));
    instance.count *= side;
  }
  calculator.variables[argument.name + ".size"] = static_cast<double>(instance.count);
  if (array.is_complex) instance.count *= 2;
  return instance;
}

/// The sizes that files give come first, because a scalar may want one. A count may want a scalar.
std::vector<Instance> instances_of(const Spec& spec, const results::Params& params,
                                   Calculator& calculator) {
  const auto turn_of = [](const Argument& argument) {
    return argument.array() == nullptr ? 1 : argument.array()->shape.empty() ? 0 : 2;
  };
  std::vector<Instance> instances(spec.arguments.size());
  for (const int turn : {0, 1, 2}) {
    for (std::size_t i = 0; i < instances.size(); ++i) {
      const Argument& argument = spec.arguments[i];
      if (turn_of(argument) != turn) continue;
      instances[i] = turn == 1 ? Instance{bytes_of(argument, params, calculator)}
                               : instance_of(argument, calculator);
    }
  }
  return instances;
}

device::Geometry geometry_of(const Step& step, Calculator& calculator) {
  device::Geometry geometry{.dimensions = static_cast<unsigned>(step.global.size())};
  for (std::size_t i = 0; i < step.global.size(); ++i) {
    geometry.local[i] = calculator.size(step.local[i], "local", 1, 1U << 20);
    // It is rounded up to whole groups, so a fraction is too.
    const double global = std::ceil(calculator(step.global[i]));
    if (!(global >= 1 && global <= measure::exact_integers))
      step.global[i].place.refuse(fmt::format("global is {}, and must be from 1 to 2^53", global));
    geometry.groups[i] = divide_up(static_cast<std::uint64_t>(global), geometry.local[i]);
  }
  for (const Formula& shared : step.shared)
    geometry.shared.push_back(calculator.size(shared, "shared", 0, 16 * TiB));
  return geometry;
}

Launch launch_of(const Step& step, const Configuration& configuration, Calculator& calculator) {
  const Spec& spec = *configuration.spec;
  Launch launch{&step,
                {.entry = step.kernel, .options = step.options, .source = step.source},
                geometry_of(step, calculator)};
  device::Program& program = launch.program;
  const auto narrowed = [](std::uint64_t size) {
    return static_cast<unsigned>(std::min<std::uint64_t>(size, UINT32_MAX));
  };
  program.block = narrowed(device::volume(launch.geometry.local));
  program.pool_bytes =
      narrowed(std::reduce(launch.geometry.shared.begin(), launch.geometry.shared.end()));
  if (step.has_texture_references) program.files = {embedded::device_cuda_texture_references};
  for (const Axis& axis : spec.axes) {
    if (axis.is_macro)
      program.names.emplace_back(axis.name,
                                 macro_text(*results::find(configuration.params, axis.name)));
  }
  for (const Step* other : spec.all_steps()) {
    if (other->source == step.source && std::ranges::count(program.siblings, other->kernel) == 0)
      program.siblings.push_back(other->kernel);
  }
  for (const Argument& argument : spec.arguments) {
    if (argument.symbol) program.variables.push_back(*argument.symbol);
  }
  return launch;
}

}  // namespace

std::string text_of(const results::Value& value) {
  return std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value);
}

std::optional<bool> truth_in(std::string_view word) {
  const std::string plain = system::lower_case(word);
  return plain == "true" || plain == "false" ? std::optional(plain == "true") : std::nullopt;
}

std::optional<double> number_in(const results::Value& value) {
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*whole);
  const std::string word = system::lower_case(std::get<std::string>(value));
  if (const auto truth = truth_in(word)) return *truth ? 1 : 0;
  const bool is_hex = word.starts_with("0x");
  double number = 0;
  const auto [end, error] =
      std::from_chars(word.data() + (is_hex ? 2 : 0), word.data() + word.size(), number,
                      is_hex ? std::chars_format::hex : std::chars_format::general);
  constexpr std::array suffixes{"", "f", "u", "l", "ul", "ll", "ull"};
  return error == std::errc() && std::ranges::count(suffixes, std::string_view(end)) != 0
             ? std::optional(number)
             : std::nullopt;
}

bool Configurer::admits(const results::Params& params) {
  if (!spec_.where) return true;
  set_axes(params, of_axes_);
  return of_axes_(*spec_.where) != 0;
}

Configuration Configurer::configure(const results::Params& params) {
  const Spec& spec = spec_.under(params);
  if (std::exchange(variant_, &spec) != &spec) calculator_.emplace();
  Calculator& calculator = *calculator_;
  set_axes(params, calculator);
  Configuration made{
      .spec = &spec, .params = params, .arguments = instances_of(spec, params, calculator)};
  for (const Step& step : spec.steps) made.launches.push_back(launch_of(step, made, calculator));
  for (const Step& step : spec.reference)
    made.reference.emplace_back(launch_of(step, made, calculator)).program.is_reference = true;
  for (const auto& [formula, amount] :
       {std::pair{&spec.bytes, &made.bytes}, {&spec.ops, &made.ops}, {&spec.items, &made.items}}) {
    if (!*formula) continue;
    *amount = calculator(**formula);
    if (!std::isfinite(**amount) || **amount <= 0)
      (*formula)->place.refuse(fmt::format("the work is {}, and must be over 0", **amount));
  }
  made.variables = calculator.variables;
  return made;
}

}  // namespace kerngauge::suites::kernel
