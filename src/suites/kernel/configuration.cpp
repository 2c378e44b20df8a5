#include "suites/kernel/configuration.hpp"

#include <fmt/format.h>

#include <charconv>
#include <numeric>

#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

/// A negative or a fractional value is kept as a word, and so is one that is written as in C.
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

/// To the preprocessor, True would be an unknown word, and so 0.
std::string macro_text(const results::Value& value) {
  std::string text = text_of(value);
  const auto truth = truth_in(text);
  return !truth || text == system::lower_case(text) ? text : *truth ? "1" : "0";
}

}  // namespace

std::string text_of(const results::Value& value) {
  return std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value);
}

std::optional<bool> truth_in(std::string_view word) {
  const std::string plain = system::lower_case(word);
  return plain == "true" || plain == "false" ? std::optional(plain == "true") : std::nullopt;
}

void Configurer::set_axes(const results::Params& params) {
  calculator_.words.clear();
  for (const auto& [name, value] : params) {
    if (const auto number = number_in(value)) {
      of_axes_.variables[name] = calculator_.variables[name] = *number;
    } else if (calculator_.variables.contains(name)) {
      calculator_.words[name] = text_of(value);
      of_axes_.variables[name] = calculator_.variables[name] = std::nan("");
    }
  }
  of_axes_.words = calculator_.words;
}

bool Configurer::admits(const results::Params& params) {
  set_axes(params);
  return !spec_.where || of_axes_(*spec_.where) != 0;
}

Values Configurer::scalar_of(const Argument& argument, const results::Params& params) {
  const Formula& formula = *argument.value;
  const auto* of_axis = std::get_if<std::uint64_t>(results::find(params, formula.text));
  Values scalar(argument.type, 1);
  bool fits = false;
  if (formula.integer || of_axis != nullptr) {
    fits = scalar.set(0, formula.integer ? Whole{*formula.integer} : Whole{*of_axis});
  } else {
    const double value = calculator_(formula);
    if (!argument.type.is_float() && std::abs(value) >= measure::exact_integers)
      formula.place.refuse(
          "an expression cannot give an integer of 2^53 or more; write it as a number");
    fits = scalar.set(0, value);
  }
  if (!fits)
    formula.place.refuse(
        fmt::format("{} does not hold {}", argument.type.name, calculator_(formula)));
  return scalar;
}

Launch Configurer::launch_of(const Call& call, const results::Params& params) {
  Launch launch{{.entry = call.kernel, .options = spec_.options, .source = spec_.source}};
  device::Geometry& geometry = launch.geometry;
  geometry.dimensions = static_cast<unsigned>(call.global.size());
  for (std::size_t i = 0; i < call.global.size(); ++i) {
    geometry.local[i] = calculator_.size(call.local[i], "local", 1, 1U << 20);
    // It is rounded up to whole groups, so a fraction is too.
    const double global = std::ceil(calculator_(call.global[i]));
    if (!(global >= 1 && global <= measure::exact_integers))
      call.global[i].place.refuse(fmt::format("global is {}, and must be from 1 to 2^53", global));
    geometry.groups[i] = divide_up(static_cast<std::uint64_t>(global), geometry.local[i]);
  }
  for (const Formula& shared : call.shared)
    geometry.shared.push_back(calculator_.size(shared, "shared", 0, 16 * TiB));

  device::Program& program = launch.program;
  const auto narrowed = [](std::uint64_t size) {
    return static_cast<unsigned>(std::min<std::uint64_t>(size, UINT32_MAX));
  };
  program.block = narrowed(device::volume(geometry.local));
  program.pool_bytes = narrowed(std::reduce(geometry.shared.begin(), geometry.shared.end()));
  for (const Axis& axis : spec_.axes) {
    if (axis.is_macro())
      program.names.emplace_back(axis.name, macro_text(*results::find(params, axis.name)));
  }
  program.siblings = {spec_.call.kernel};
  if (spec_.reference) program.siblings.push_back(spec_.reference->kernel);
  return launch;
}

Configuration Configurer::configure(const results::Params& params) {
  set_axes(params);
  Configuration made;
  for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
    const Argument& argument = spec_.arguments[i];
    made.scalars.push_back(argument.value ? scalar_of(argument, params) : Values(argument.type, 0));
    if (argument.value) calculator_.variables[argument.name] = made.scalars[i][0];
  }
  for (const Argument& argument : spec_.arguments)
    made.counts.push_back(argument.count ? calculator_.size(*argument.count, "count", 1, 16 * TiB)
                                         : 0);
  made.launch = launch_of(spec_.call, params);
  if (spec_.reference) made.reference = launch_of(*spec_.reference, params);
  for (const auto& [formula, amount] : {std::pair{&spec_.bytes, &made.bytes},
                                        {&spec_.ops, &made.ops},
                                        {&spec_.items, &made.items}}) {
    if (!*formula) continue;
    *amount = calculator_(**formula);
    if (!std::isfinite(**amount) || **amount <= 0)
      (*formula)->place.refuse(fmt::format("the work is {}, and must be over 0", **amount));
  }
  made.variables = calculator_.variables;
  return made;
}

}  // namespace kerngauge::suites::kernel
