#include "suites/kernel/contents.hpp"

#include <fmt/format.h>

#include "measure/random_data.hpp"
#include "suites/kernel/elementwise.hpp"
#include "suites/kernel/files.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::kernel {
namespace {

using measure::exact_integers;

class Maker {
 public:
  Maker(const Spec& spec, const Configuration& configuration, std::uint64_t seed, unsigned set)
      : spec_(spec), configuration_(configuration), seed_(seed), set_(set) {}

  /// An expression's values are kept as `stored`. It sees the arrays in `known`.
  [[nodiscard]] std::optional<Values> made(const Origin& origin, std::size_t index,
                                           Element stored) const {
    if (const auto* formula = std::get_if<Formula>(&origin))
      return computed(*formula, index, stored);
    if (const auto* range = std::get_if<Uniform>(&origin)) return drawn(*range, index);
    if (const auto* file = std::get_if<DataFile>(&origin)) return values_of(*file);
    return std::nullopt;
  }

  ArraysByName known;

 private:
  [[nodiscard]] Values computed(const Formula& formula, std::size_t index, Element stored) const {
    Values values(stored, configuration_.counts[index]);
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
    Values ends(spec_.arguments[index].type, 2);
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

    Values values(ends.type, configuration_.counts[index]);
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
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
      const Argument& scalar = spec_.arguments[i];
      if (scalar.value && !scalar.type.is_float() && names.contains(scalar.name) &&
          std::abs(configuration_.scalars[i][0]) >= exact_integers)
        formula.place.refuse(too_large_for_expressions(scalar.name));
    }
  }

  const Spec& spec_;
  const Configuration& configuration_;
  std::uint64_t seed_;
  unsigned set_;
};

void check_file(const DataFile& file, const Argument& array, std::uint64_t count, bool is_fill) {
  const NpyHeader header = header_of(file);
  if (header.count != count)
    file.place.refuse(fmt::format("'{}' has {} values, and {} has {}", file.path.string(),
                                  header.count, array.name, count));
  if (is_fill ? header.type != array.type : header.type.is_float() != array.type.is_float())
    file.place.refuse(fmt::format("'{}' holds {}, and {} is {}", file.path.string(),
                                  header.type.name, array.name, array.type.name));
}

Values converted(const Values& values, const Argument& array) {
  Values copy(array.reference_type, values.size());
  for (std::uint64_t i = 0; i < values.size(); ++i) {
    if (!(values.type.is_float() ? copy.set(i, values[i]) : copy.set(i, values.whole(i))))
      array.place.refuse(fmt::format("{} does not hold {}", copy.type.name, values.text(i)));
  }
  return copy;
}

std::optional<Element> given_type_of(const Argument& array) {
  if (const auto* file = std::get_if<DataFile>(&array.expected)) return header_of(*file).type;
  if (!is_given(array.expected)) return std::nullopt;
  return array.type.is_float() ? measure::f64 : array.type;
}

/// The arrays whose fill is random, or follows one that is. An answer in a file holds them all
/// still.
Names varying_arrays(const Spec& spec) {
  Names varying;
  for (const Argument& array : spec.arguments) {
    if (std::holds_alternative<DataFile>(array.expected)) return {};
    const auto* range = std::get_if<Uniform>(&array.fill);
    const auto* formula = std::get_if<Formula>(&array.fill);
    const auto varies = [&](const std::string& name) { return varying.contains(name); };
    if ((range != nullptr && range->low.text != range->high.text) ||
        (formula != nullptr && std::ranges::any_of(names_in(*formula), varies)))
      varying.insert(array.name);
  }
  return varying;
}

}  // namespace

void check_files(const Spec& spec, const Configuration& configuration) {
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& array = spec.arguments[i];
    for (const Origin* origin : {&array.fill, &array.expected}) {
      if (const auto* file = std::get_if<DataFile>(origin))
        check_file(*file, array, configuration.counts[i], origin == &array.fill);
    }
  }
}

std::vector<measure::Operand> operands_of(const Spec& spec, const Configuration& configuration) {
  using enum measure::Operand::Role;
  const Names varying = varying_arrays(spec);
  std::vector<measure::Operand> operands;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& array = spec.arguments[i];
    if (!array.count) continue;
    const auto* expected = std::get_if<Formula>(&array.expected);
    operands.push_back({.name = array.name,
                        .type = array.type,
                        .count = configuration.counts[i],
                        .role = array.is_output    ? output
                                : array.is_scratch ? scratch
                                                   : input,
                        .is_filled = is_given(array.fill),
                        .varies = varying.contains(array.name),
                        .given_type = given_type_of(array),
                        .reference_type = array.is_output && spec.reference
                                              ? std::optional(array.reference_type)
                                              : std::nullopt,
                        .answer_is_constant = expected != nullptr && is_constant(*expected, spec),
                        .tolerance = array.tolerance});
  }
  return operands;
}

measure::Contents contents_of(const Spec& spec, const Configuration& configuration,
                              std::uint64_t seed, unsigned set) {
  check_files(spec, configuration);
  Maker maker(spec, configuration, seed, set);
  measure::Contents contents;
  contents.filled.reserve(spec.arguments.size());  // The maker points into it.
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& array = spec.arguments[i];
    if (!array.count) continue;
    const auto& filled = contents.filled.emplace_back(maker.made(array.fill, i, array.type));
    if (filled) maker.known[array.name] = &*filled;
    contents.reference_filled.emplace_back();
    if (filled && array.reference_type != array.type)
      contents.reference_filled.back() = converted(*filled, array);
  }
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& array = spec.arguments[i];
    if (array.count)
      contents.expected.push_back(
          maker.made(array.expected, i, given_type_of(array).value_or(array.type)));
  }
  return contents;
}

}  // namespace kerngauge::suites::kernel
