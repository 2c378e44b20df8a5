#include "suites/kernel/calculator.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cctype>
#include <cmath>
#include <numbers>

namespace kerngauge::suites::kernel {
namespace {

constexpr std::size_t most_formula_bytes = 2000;

using Array = std::pair<const std::string, const Values*>;

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

/// Words, runs of signs that compare or join, and other characters singly. Spaces are dropped.
std::vector<std::string> tokens_of(const std::string& text) {
  const auto joins = [](char last, char next) {
    return (is_word_letter(last) && is_word_letter(next)) ||
           (next == '=' && std::string_view("<>=!").find(last) != std::string_view::npos) ||
           (last == next && std::string_view("<>&|").find(last) != std::string_view::npos);
  };
  std::vector<std::string> tokens;
  char last = ' ';
  for (const char c : text) {
    if (std::isspace(static_cast<unsigned char>(c)) == 0)
      (joins(last, c) ? tokens.back() : tokens.emplace_back()) += c;
    last = c;
  }
  return tokens;
}

/// The sign of an exponent must stay beside it, and && must stand apart to be told from &.
std::string translated_sign(const std::string& sign) {
  if (sign == "[") return "(";
  if (sign == "]") return ")";
  return sign.size() == 1 ? sign : fmt::format(" {} ", sign);
}

/// As muparser takes it: an array is a function there, and a lone = would assign.
std::string translated(const Formula& formula, const std::map<std::string, const Values*>& arrays) {
  const std::vector<std::string> tokens = tokens_of(formula.text);
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    const bool indexed = i + 1 < tokens.size() && tokens[i + 1] == "[";
    if (token == "=")
      formula.place.refuse(fmt::format("in '{}': write == to compare", formula.text));
    if (indexed && !arrays.contains(token))
      formula.place.refuse(
          fmt::format("in '{}': '{}' is no array that has values here", formula.text, token));
    if (arrays.contains(token)) {
      text += fmt::format("_{}_at{}", token, indexed ? "" : "(i)");
    } else if (is_word_letter(token[0])) {
      text += fmt::format("{}{}", !text.empty() && is_word_letter(text.back()) ? " " : "", token);
    } else {
      text += translated_sign(token);
    }
  }
  return text;
}

double element_of(void* array, double index) {
  const auto& [name, values] = *static_cast<const Array*>(array);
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

void define_operations(mu::Parser& parser) {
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

std::set<std::string> names_in(const Formula& formula) {
  const std::vector<std::string> tokens = tokens_of(formula.text);
  return {tokens.begin(), tokens.end()};
}

std::string too_large_for_expressions(const std::string& what) {
  return fmt::format(
      "{} has an integer of 2^53 or more, and expressions compute in double; use .npy files or a "
      "reference kernel",
      what);
}

Calculator::Calculator(Variables given) : variables(std::move(given)) {
  variables.insert({{"pi", std::numbers::pi}, {"inf", HUGE_VAL}, {"nan", std::nan("")}});
}

Calculator::~Calculator() = default;

void Calculator::add_array(const std::string& name, const Values& values) {
  arrays_[name] = &values;
}

mu::Parser& Calculator::parser_for(const Formula& formula) {
  std::unique_ptr<mu::Parser>& kept = parsers_[&formula];
  if (kept) return *kept;
  if (formula.text.size() > most_formula_bytes)
    formula.place.refuse(fmt::format("an expression has up to {} characters", most_formula_bytes));
  auto parser = std::make_unique<mu::Parser>();
  define_operations(*parser);
  std::set<std::string> names = names_in(formula);
  names.insert("i");  // An array's name alone implies it.
  for (const std::string& name : names) {
    if (const auto variable = variables.find(name); variable != variables.end())
      parser->DefineVar(name, &variable->second);
    if (const auto array = arrays_.find(name); array != arrays_.end())
      parser->DefineFunUserData(fmt::format("_{}_at", name), element_of, &*array, false);
  }
  parser->SetExpr(translated(formula, arrays_));
  for (const auto& [name, address] : parser->GetUsedVar()) {
    if (address == nullptr)
      formula.place.refuse(
          fmt::format("in '{}': '{}' is no axis of numbers, and no argument that has a value here",
                      formula.text, name));
  }
  return *(kept = std::move(parser));
}

double Calculator::operator()(const Formula& formula) {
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
