#include "suites/kernel/elementwise.hpp"

#include <fmt/format.h>

#include <numeric>

#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr std::uint64_t piece = 65536;

using Take = std::function<void(std::uint64_t, std::span<const double>)>;

void in_pieces(const Formula& formula, std::uint64_t count, const Variables& variables,
               const ArraysByName& arrays, const Take& take) {
  system::in_parallel(count, piece, [&](std::uint64_t first, std::uint64_t size) {
    Calculator calculator(variables, arrays);
    double& place = calculator.variables["i"];
    std::vector<double> values(size);
    for (std::uint64_t k = 0; k < size; ++k) {
      place = static_cast<double>(first + k);
      values[k] = calculator(formula);
    }
    take(first, values);
  });
}

/// A sum is kept in long double, so that it is a better answer than a kernel in f64 can give. A NaN
/// spreads through `min` and `max`, as in NumPy.
long double folded(Total::Kind kind, const auto& values) {
  return std::accumulate(values.begin() + 1, values.end(), static_cast<long double>(values[0]),
                         [kind](long double a, long double b) {
                           if (kind == Total::Kind::min) return a < b || std::isnan(a) ? a : b;
                           if (kind == Total::Kind::max) return a > b || std::isnan(a) ? a : b;
                           return a + b;
                         });
}

double value_of(const Total& total, const Variables& variables, const ArraysByName& arrays) {
  const std::string& first = *total.arrays.begin();
  const std::uint64_t count = arrays.at(first)->size();
  for (const std::string& other : total.arrays) {
    if (arrays.at(other)->size() != count)
      total.term.place.refuse(
          fmt::format("in '{}': {} has {} elements and {} has {}, so no one total runs over both",
                      total.term.text, first, count, other, arrays.at(other)->size()));
  }
  std::vector<long double> parts(divide_up(count, piece));
  in_pieces(total.term, count, variables, arrays,
            [&](auto at, auto values) { parts[at / piece] = folded(total.kind, values); });
  const long double whole = folded(total.kind, parts);
  return static_cast<double>(total.kind == Total::Kind::mean ? whole / count : whole);
}

}  // namespace

void for_each_element(const Formula& formula, std::uint64_t count, Variables variables,
                      const ArraysByName& arrays, const Take& take) {
  const auto [totals, rest] = totals_in(formula, names_of(arrays));
  for (const Total& total : totals) variables[total.variable] = value_of(total, variables, arrays);
  in_pieces(rest, count, variables, arrays, take);
}

bool is_constant(const Formula& formula, const Spec& spec) {
  const Names names = names_in(formula);
  return !names.contains("i") &&
         std::ranges::none_of(spec.arguments, [&](const Argument& argument) {
           return argument.array() != nullptr && names.contains(argument.name);
         });
}

}  // namespace kerngauge::suites::kernel
