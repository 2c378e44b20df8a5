#include "suites/kernel/calculator.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace kerngauge::suites::kernel {
namespace {

using measure::exact_integers;

double element_of(void* array, double index) {
  const auto& [name, values] = *static_cast<const ArraysByName::value_type*>(array);
  if (!(index >= 0 && index < static_cast<double>(values->size())) || index != std::floor(index))
    throw mu::ParserError(
        fmt::format("{} has {} elements, and none at {}", name, values->size(), index));
  const double value = (*values)[static_cast<std::uint64_t>(index)];
  if (!values->type.is_float() && std::abs(value) >= exact_integers)
    throw mu::ParserError(too_large_for_expressions(name));
  return value;
}

std::int64_t bits_of(double value) {
  if (!(std::abs(value) < exact_integers) || value != std::floor(value))
    throw mu::ParserError(fmt::format("{} is not a whole number under 2^53", value));
  return static_cast<std::int64_t>(value);
}

double remainder_of(double a, double b) {
  if (std::abs(a) >= exact_integers)
    throw mu::ParserError(too_large_for_expressions("the left side of %"));
  return std::fmod(a, b);
}

/// Operands and the codes of the signs between them take turns.
double all_hold(const double* items, int count) {
  for (int i = 1; i + 1 < count; i += 2) {
    const double a = items[i - 1];
    const double b = items[i + 1];
    const std::array<bool, comparisons.size()> results{a < b,  a <= b, b < a,
                                                       b <= a, a == b, a != b};
    if (!(items[i] >= 0 && items[i] < results.size() &&
          results[static_cast<std::size_t>(items[i])]))
      return 0;
  }
  return 1;
}

void define_operations(mu::Parser& parser) {
  parser.DefineFun(chain_function, all_hold);
  parser.DefineFun(
      "mean", +[](const double* items, int count) {
        return std::accumulate(items, items + count, 0.0) / count;
      });
  // muparser's own operators come first, so << and >> cannot be added.
  parser.DefineOprt("%", remainder_of, mu::prMUL_DIV);
  parser.DefineOprt(
      "&", [](double a, double b) { return static_cast<double>(bits_of(a) & bits_of(b)); },
      mu::prMUL_DIV);
  parser.DefineOprt(
      "|", [](double a, double b) { return static_cast<double>(bits_of(a) | bits_of(b)); },
      mu::prADD_SUB);
  parser.DefineInfixOprt("!", +[](double a) { return a == 0 ? 1.0 : 0.0; });
  parser.DefineFun(
      "xor", +[](double a, double b) { return static_cast<double>(bits_of(a) ^ bits_of(b)); });
  parser.DefineFun("floor", +[](double a) { return std::floor(a); });
  parser.DefineFun("ceil", +[](double a) { return std::ceil(a); });
  parser.DefineFun("erf", +[](double a) { return std::erf(a); });
  parser.DefineFun("pow", +[](double a, double b) { return std::pow(a, b); });
  // Its own forms of these round otherwise than C's.
  parser.DefineFun("rint", +[](double a) { return std::rint(a); });
  parser.DefineFun("asinh", +[](double a) { return std::asinh(a); });
  parser.DefineFun("acosh", +[](double a) { return std::acosh(a); });
  parser.DefineFun("atanh", +[](double a) { return std::atanh(a); });
  parser.DefineFun("log2", +[](double a) { return std::log2(a); });
  parser.ClearConst();
  // Its optimiser reorders arithmetic, which changes the rounding.
  parser.EnableOptimizer(false);
}

}  // namespace

Names names_of(const ArraysByName& arrays) {
  Names names;
  for (const auto& [name, values] : arrays) names.insert(name);
  return names;
}

std::string too_large_for_expressions(const std::string& what) {
  return fmt::format(
      "{} has an integer of 2^53 or more, and expressions compute in double; use .npy files or a "
      "reference kernel",
      what);
}

Calculator::Calculator(Variables given, ArraysByName arrays)
    : variables(std::move(given)), arrays_(std::move(arrays)) {
  variables.insert({{"pi", std::numbers::pi}, {"inf", HUGE_VAL}, {"nan", std::nan("")}});
}

Calculator::~Calculator() = default;

mu::Parser& Calculator::parser_for(const Formula& formula) {
  std::unique_ptr<mu::Parser>& kept = parsers_[&formula];
  if (kept) return *kept;
  auto parser = std::make_unique<mu::Parser>();
  // The point is for names such as x.size.
  parser->DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  define_operations(*parser);
  Names names = names_in(formula);
  names.insert("i");  // An array's name alone implies it.
  for (const std::string& name : names) {
    if (const auto variable = variables.find(name); variable != variables.end())
      parser->DefineVar(name, &variable->second);
    if (const auto array = arrays_.find(name); array != arrays_.end())
      parser->DefineFunUserData(fmt::format("_{}_at", name), element_of, &*array, false);
  }
  parser->SetExpr(translated(formula, names_of(arrays_)));
  for (const auto& [name, address] : parser->GetUsedVar()) {
    if (address == nullptr)
      formula.place.refuse(
          fmt::format("in '{}': '{}' is no axis of numbers, and no argument that has a value here",
                      formula.text, name));
  }
  return *(kept = std::move(parser));
}

double Calculator::operator()(const Formula& formula) {
  for (const auto& [name, word] : words) {
    if (names_in(formula).contains(name))
      formula.place.refuse(
          fmt::format("in '{}': {} is '{}', which is no number", formula.text, name, word));
  }
  try {
    int results = 0;
    const double value = *parser_for(formula).Eval(results);
    if (results != 1)
      throw mu::ParserError("a comma stands outside a call; a fraction is written 0.5");
    return value;
  } catch (const mu::ParserError& error) {
    formula.place.refuse(fmt::format("in '{}': {}", formula.text, error.GetMsg()));
  }
}

std::uint64_t Calculator::size(const Formula& formula, const char* what, std::uint64_t least,
                               std::uint64_t most) {
  const double value = (*this)(formula);
  if (value != std::floor(value))
    formula.place.refuse(
        fmt::format("{} is {}, and must be whole; use ceil or floor", what, value));
  if (value < static_cast<double>(least) || value > static_cast<double>(most))
    formula.place.refuse(
        fmt::format("{} is {}, and must be from {} to {}", what, value, least, most));
  return static_cast<std::uint64_t>(value);
}

}  // namespace kerngauge::suites::kernel
