#include "suites/kernel/contents.hpp"

#include <fmt/format.h>

#include "measure/random_data.hpp"
#include "suites/kernel/files.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr std::uint64_t piece = 65536;

class Maker {
 public:
  Maker(const Spec& spec, const Configuration& configuration, const Contents& so_far)
      : spec_(spec), configuration_(configuration), so_far_(so_far) {}

  /// In `stored`; an integer array's values must be ones that it holds, whatever that is.
  [[nodiscard]] Values computed(const Formula& formula, std::size_t index, Element stored) const {
    const Argument& array = spec_.arguments[index];
    Values values(stored, configuration_.counts[index]);
    refuse_large_scalars(formula);
    system::in_parallel(values.size(), piece, [&](std::uint64_t first, std::uint64_t count) {
      Calculator calculator(configuration_.variables);
      for (std::size_t other = 0; other < so_far_.filled.size(); ++other) {
        if (so_far_.filled[other])
          calculator.add_array(spec_.arguments[other].name, *so_far_.filled[other]);
      }
      double& place = calculator.variables["i"];
      for (std::uint64_t i = first; i < first + count; ++i) {
        place = static_cast<double>(i);
        if (formula.integer ? values.set(i, Whole{*formula.integer})
                            : set(values, i, calculator(formula), formula))
          continue;
        formula.place.refuse(
            fmt::format("element {} of {} would be {}, which {} does not hold; use floor or %", i,
                        array.name, calculator(formula), stored.name));
      }
    });
    return values;
  }

  /// Integers take both ends.
  [[nodiscard]] Values drawn(const Uniform& range, std::size_t index, std::uint64_t seed) const {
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
    system::in_parallel(values.size(), piece, [&](std::uint64_t first, std::uint64_t count) {
      std::vector<std::uint64_t> draws(count);
      measure::random_fill(seed, measure::Use::input, (std::uint64_t{index} << 48) + 8 * first,
                           system::writable_bytes_of(draws));
      for (std::uint64_t i = 0; i < count; ++i) {
        std::ignore =
            ends.type.is_float()
                ? values.set(first + i, std::lerp(ends[0], ends[1],
                                                  static_cast<double>(draws[i] >> 11) * 0x1p-53))
                : values.set(first + i,
                             ends.whole(0) + draws[i] % (ends.whole(1) - ends.whole(0) + 1));
      }
    });
    return values;
  }

 private:
  static bool set(Values& values, std::uint64_t i, double value, const Formula& formula) {
    if (!values.type.is_float() && std::abs(value) >= exact_integers)
      formula.place.refuse(too_large_for_expressions("this"));
    return values.set(i, value);
  }

  void refuse_large_scalars(const Formula& formula) const {
    const std::set<std::string> names = names_in(formula);
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
      const Argument& scalar = spec_.arguments[i];
      if (scalar.value && !scalar.type.is_float() && names.contains(scalar.name) &&
          std::abs(configuration_.scalars[i][0]) >= exact_integers)
        formula.place.refuse(too_large_for_expressions(scalar.name));
    }
  }

  const Spec& spec_;
  const Configuration& configuration_;
  const Contents& so_far_;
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

Contents contents_of(const Spec& spec, const Configuration& configuration, std::uint64_t seed) {
  check_files(spec, configuration);
  Contents contents;
  const Maker maker(spec, configuration, contents);
  const auto made = [&](const Origin& origin, std::size_t index,
                        Element stored) -> std::optional<Values> {
    if (const auto* formula = std::get_if<Formula>(&origin))
      return maker.computed(*formula, index, stored);
    if (const auto* range = std::get_if<Uniform>(&origin)) return maker.drawn(*range, index, seed);
    if (const auto* file = std::get_if<DataFile>(&origin)) return values_of(*file);
    return std::nullopt;
  };
  for (std::size_t i = 0; i < spec.arguments.size(); ++i)
    contents.filled.push_back(made(spec.arguments[i].fill, i, spec.arguments[i].type));
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& array = spec.arguments[i];
    contents.expected.push_back(made(array.expected, i, array.type.is_float() ? f64 : array.type));
  }
  return contents;
}

}  // namespace kerngauge::suites::kernel
