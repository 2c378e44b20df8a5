#include "suites/kernel/contents.hpp"

#include <fmt/format.h>

#include "measure/random_data.hpp"
#include "suites/kernel/data_files.hpp"
#include "suites/kernel/elementwise.hpp"
#include "suites/kernel/python_reference.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::kernel {
namespace {

using measure::exact_integers;

class Maker {
 public:
  Maker(const Configuration& configuration, std::uint64_t seed, unsigned set)
      : spec_(*configuration.spec), configuration_(configuration), seed_(seed), set_(set) {}

  /// The values are kept as `stored`. An expression sees the arrays in `known`.
  [[nodiscard]] std::optional<Values> made(const Origin& origin, std::size_t index,
                                           Element stored) const {
    if (const auto* formula = std::get_if<Formula>(&origin))
      return computed(*formula, index, stored);
    if (const auto* range = std::get_if<Uniform>(&origin)) return drawn(*range, index);
    if (const auto* file = std::get_if<DataFile>(&origin)) return values_as(*file, stored);
    return std::nullopt;
  }

  ArraysByName known;

 private:
  [[nodiscard]] Values computed(const Formula& formula, std::size_t index, Element stored) const {
    Values values(stored, configuration_.arguments[index].count);
    refuse_large_scalars(formula);
    const auto take = [&](std::uint64_t i, std::span<const double> part) {
      for (const double value : part) {
        if (!(formula.integer ? values.set(i, Whole{*formula.integer})
                              : set(values, i, value, formula)))
          formula.place.refuse(
              fmt::format("element {} of {} would be {}, which {} does not hold; use floor or %", i,
                          spec_.arguments[index].name, value, stored.name));
        ++i;
      }
    };
    for_each_element(formula, values.size(), configuration_.variables, known, take);
    return values;
  }

  /// Integers take both ends.
  [[nodiscard]] Values drawn(const Uniform& range, std::size_t index) const {
    Calculator calculator(configuration_.variables);
    Values ends(spec_.arguments[index].array()->type, 2);
    for (const std::size_t i : {0, 1}) {
      const Formula& end = i == 0 ? range.low : range.high;
      // Only the largest end of a 64-bit type need not be written out.
      const bool fits = end.integer
                            ? ends.set(i, Whole{*end.integer})
                            : ends.set(i, calculator(end)) ||
                                  (calculator(end) == static_cast<double>(ends.type.most()) &&
                                   ends.set(i, ends.type.most()));
      if (!fits || !std::isfinite(ends[i]))
        end.place.refuse(fmt::format("{} does not hold {}", ends.type.name, end.text));
    }
    if (ends.type.is_float() ? ends[0] > ends[1] : ends.whole(0) > ends.whole(1))
      range.low.place.refuse("a uniform fill is [low, high]");

    Values values(ends.type, configuration_.arguments[index].count);
    const double low = ends[0];
    const double high = ends[1];
    // Each array of each set has a stretch of the seed's sequence to itself.
    const std::uint64_t origin = std::uint64_t{set_} << 56 | std::uint64_t{index} << 48;
    system::in_parallel(values.size(), 65536, [&](std::uint64_t i, std::uint64_t count) {
      std::vector<std::uint64_t> draws(count);
      measure::random_fill(seed_, measure::Use::input, origin + 8 * i,
                           system::writable_bytes_of(draws));
      for (const std::uint64_t draw : draws) {
        std::ignore =
            ends.type.is_float()
                ? values.set(i++, std::lerp(low, high, static_cast<double>(draw >> 11) * 0x1p-53))
                : values.set(i++, ends.whole(0) + draw % (ends.whole(1) - ends.whole(0) + 1));
      }
    });
    return values;
  }

  static bool set(Values& values, std::uint64_t i, double value, const Formula& formula) {
    if (!values.type.is_float() && std::abs(value) >= exact_integers)
      formula.place.refuse(too_large_for_expressions("this"));
    return values.set(i, value);
  }

  void refuse_large_scalars(const Formula& formula) const {
    const Names names = names_in(formula);
    for (const Argument& argument : spec_.arguments) {
      for (const Scalar& scalar : argument.scalars()) {
        if (!scalar.type.is_float() && names.contains(scalar.name) &&
            std::abs(configuration_.variables.at(scalar.name)) >= exact_integers)
          formula.place.refuse(too_large_for_expressions(scalar.name));
      }
    }
  }

  const Spec& spec_;
  const Configuration& configuration_;
  std::uint64_t seed_;
  unsigned set_;
};

Values converted(const Values& values, const Argument& output) {
  Values copy(output.array()->reference_type, values.size());
  for (std::uint64_t i = 0; i < values.size(); ++i) {
    if (!(values.type.is_float() ? copy.set(i, values[i]) : copy.set(i, values.whole(i))))
      output.place.refuse(fmt::format("{} does not hold {}", copy.type.name, values.text(i)));
  }
  return copy;
}

std::optional<Element> given_type_of(const Array& array, const Spec& spec) {
  if (const auto* file = std::get_if<DataFile>(&array.expected))
    return answer_type_of(*file, array);
  if (!is_given(array.expected) && !(array.is_output && spec.python)) return std::nullopt;
  return array.type.is_float() ? measure::f64 : array.type;
}

/// The arrays whose fill is random, or follows one that is. An answer in a file holds them all
/// still.
Names varying_arrays(const Spec& spec) {
  Names varying;
  for (const Argument& argument : spec.arguments) {
    const Array* array = argument.array();
    if (array == nullptr) continue;
    if (std::holds_alternative<DataFile>(array->expected)) return {};
    const auto* range = std::get_if<Uniform>(&array->fill);
    const auto* formula = std::get_if<Formula>(&array->fill);
    const auto varies = [&](const std::string& name) { return varying.contains(name); };
    if ((range != nullptr && range->low.text != range->high.text) ||
        (formula != nullptr && std::ranges::any_of(names_in(*formula), varies)))
      varying.insert(argument.name);
  }
  return varying;
}

}  // namespace

void check_files(const Configuration& configuration) {
  for (std::size_t i = 0; i < configuration.arguments.size(); ++i) {
    const Argument& argument = configuration.spec->arguments[i];
    if (argument.array() == nullptr) continue;
    for (const Origin* origin : {&argument.array()->fill, &argument.array()->expected}) {
      if (const auto* file = std::get_if<DataFile>(origin))
        check_file(*file, argument, configuration.arguments[i].count);
    }
  }
}

std::vector<measure::Operand> operands_of(const Configuration& configuration) {
  using enum measure::Operand::Role;
  const Spec& spec = *configuration.spec;
  const Names varying = varying_arrays(spec);
  std::vector<measure::Operand> operands;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (argument.array() == nullptr) continue;
    const Array& array = *argument.array();
    const auto* expected = std::get_if<Formula>(&array.expected);
    operands.push_back({.name = argument.name,
                        .type = array.type,
                        .count = configuration.arguments[i].count,
                        .role = array.is_output    ? output
                                : array.is_scratch ? scratch
                                                   : input,
                        .is_filled = is_given(array.fill),
                        .varies = varying.contains(argument.name),
                        .given_type = given_type_of(array, spec),
                        .reference_type = array.is_output && spec.passes(argument, spec.reference)
                                              ? std::optional(array.reference_type)
                                              : std::nullopt,
                        .answer_is_constant = expected != nullptr && is_constant(*expected, spec),
                        .is_unordered = array.is_unordered,
                        .tolerance = array.tolerance,
                        .shape = configuration.arguments[i].shape});
    if (array.is_complex) operands.back().shape.push_back(2);
  }
  return operands;
}

measure::Contents contents_of(const Configuration& configuration, std::uint64_t seed,
                              unsigned set) {
  const Spec& spec = *configuration.spec;
  check_files(configuration);
  Maker maker(configuration, seed, set);
  measure::Contents contents;
  contents.filled.reserve(spec.arguments.size());  // The maker points into it.
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Array* array = spec.arguments[i].array();
    if (array == nullptr) continue;
    const auto& filled = contents.filled.emplace_back(maker.made(array->fill, i, array->type));
    if (filled) maker.known[spec.arguments[i].name] = &*filled;
    contents.reference_filled.emplace_back();
    if (filled && array->reference_type != array->type)
      contents.reference_filled.back() = converted(*filled, spec.arguments[i]);
  }
  std::map<std::string, Values> answers;
  if (spec.python) answers = spec.python->running->answers(configuration, maker.known);
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Array* array = spec.arguments[i].array();
    if (array == nullptr) continue;
    auto answer = answers.extract(spec.arguments[i].name);
    contents.expected.push_back(
        answer ? std::move(answer.mapped())
               : maker.made(array->expected, i, given_type_of(*array, spec).value_or(array->type)));
  }
  return contents;
}

}  // namespace kerngauge::suites::kernel
