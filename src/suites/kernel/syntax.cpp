#include "suites/kernel/syntax.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <map>
#include <utility>

namespace kerngauge::suites::kernel {
namespace {

constexpr std::size_t most_formula_bytes = 2000;

using Tokens = std::vector<std::string>;

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

/// Words, runs of signs that compare or join, and other characters singly. Spaces are dropped.
Tokens tokens_of(const Formula& formula) {
  if (formula.text.size() > most_formula_bytes)
    formula.place.refuse(fmt::format("an expression has up to {} characters", most_formula_bytes));
  const auto joins = [](char last, char next) {
    return (is_word_letter(last) && is_word_letter(next)) ||
           (next == '=' && std::string_view("<>=!").find(last) != std::string_view::npos) ||
           (last == next && std::string_view("<>&|").find(last) != std::string_view::npos);
  };
  Tokens tokens;
  char last = ' ';
  for (const char c : formula.computed.value_or(formula.text)) {
    if (std::isspace(static_cast<unsigned char>(c)) == 0)
      (joins(last, c) ? tokens.back() : tokens.emplace_back()) += c;
    last = c;
  }
  return tokens;
}

std::string_view token_at(std::span<const std::string> tokens, std::size_t i) {
  return i < tokens.size() ? std::string_view(tokens[i]) : "";
}

bool opens(std::string_view token) { return token == "(" || token == "["; }
bool closes(std::string_view token) { return token == ")" || token == "]"; }

/// An array may be named as a function is, such as `sum`.
bool is_array_at(std::span<const std::string> tokens, std::size_t i, const Names& arrays) {
  return arrays.contains(tokens[i]) && token_at(tokens, i + 1) != "(";
}

/// The sign of an exponent must stay beside it, and && must stand apart to be told from &.
std::string translated_sign(const std::string& sign) {
  if (sign == "[") return "(";
  if (sign == "]") return ")";
  return sign.size() == 1 ? sign : fmt::format(" {} ", sign);
}

/// muparser would hold the 0 or 1 of `a < b` against `c`. `pieces` has each token's translation.
void chain_comparisons(const Tokens& tokens, Tokens& pieces) {
  struct Run {
    std::size_t first;
    std::vector<std::size_t> signs;
  };
  std::vector<Run> open{{0}};
  const auto end_run = [&](std::size_t end) {
    const Run run = std::exchange(open.back(), {end + 1});
    if (run.signs.size() < 2) return;
    for (const std::size_t sign : run.signs)
      pieces[sign] =
          fmt::format(",{},", std::ranges::find(comparisons, tokens[sign]) - comparisons.begin());
    pieces[run.first].insert(0, fmt::format("{}(", chain_function));
    pieces[end - 1] += ')';
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    if (std::ranges::count(comparisons, token) != 0) open.back().signs.push_back(i);
    if (opens(token)) open.push_back({i + 1});
    if (closes(token) || token == "&&" || token == "||" || token == "?" || token == ":" ||
        token == ",")
      end_run(i);
    if (closes(token) && open.size() > 1) open.pop_back();
  }
  end_run(tokens.size());
}

/// The arrays that stand alone, or as `x[i]`.
Names arrays_run_over(std::span<const std::string> term, const Names& arrays) {
  Names found;
  for (std::size_t i = 0; i < term.size(); ++i) {
    const bool at_i = token_at(term, i + 1) != "[" ||
                      (token_at(term, i + 2) == "i" && token_at(term, i + 3) == "]");
    if (is_array_at(term, i, arrays) && at_i) found.insert(term[i]);
  }
  return found;
}

Formula part_of(const Formula& whole, std::span<const std::string> tokens) {
  return {
      .text = whole.text, .place = whole.place, .computed = fmt::to_string(fmt::join(tokens, " "))};
}

}  // namespace

Names names_in(const Formula& formula) {
  const Tokens tokens = tokens_of(formula);
  return {tokens.begin(), tokens.end()};
}

std::string translated(const Formula& formula, const Names& arrays) {
  const Tokens tokens = tokens_of(formula);
  Tokens pieces;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    const bool indexed = token_at(tokens, i + 1) == "[";
    const char* space = i > 0 && is_word_letter(tokens[i - 1][0]) ? " " : "";
    // To muparser, a lone = assigns.
    if (token == "=")
      formula.place.refuse(fmt::format("in '{}': write == to compare", formula.text));
    if (indexed && !arrays.contains(token))
      formula.place.refuse(
          fmt::format("in '{}': '{}' is no array that has values here", formula.text, token));
    if (is_array_at(tokens, i, arrays)) {
      pieces.push_back(fmt::format("{}_{}_at{}", space, token, indexed ? "" : "(i)"));
    } else {
      pieces.push_back(is_word_letter(token[0]) ? space + token : translated_sign(token));
    }
  }
  chain_comparisons(tokens, pieces);
  return fmt::to_string(fmt::join(pieces, ""));
}

std::pair<std::vector<Total>, Formula> totals_in(const Formula& formula, const Names& arrays) {
  using enum Total::Kind;
  static const std::map<std::string, Total::Kind> kinds{
      {"sum", sum}, {"avg", mean}, {"mean", mean}, {"min", min}, {"max", max}};
  struct Bracket {
    std::size_t first;  ///< The place in `rest` of its first argument.
    bool has_several = false;
  };
  std::vector<Total> totals;
  std::vector<Bracket> open;
  Tokens rest;
  for (const std::string& token : tokens_of(formula)) {
    rest.push_back(token);
    if (opens(token)) open.push_back({rest.size()});
    if (token == "," && !open.empty()) open.back().has_several = true;
    if (!closes(token) || open.empty()) continue;
    const auto [first, has_several] = open.back();
    open.pop_back();
    if (has_several || first < 2 || rest[first - 1] != "(" || !kinds.contains(rest[first - 2]))
      continue;
    const auto term = std::span(rest).subspan(first, rest.size() - 1 - first);
    Names over = arrays_run_over(term, arrays);
    if (over.empty() && std::ranges::count(term, "i") != 0)
      formula.place.refuse(fmt::format(
          "in '{}': {} of one value runs over a whole array, so name one in it as x or x[i]",
          formula.text, rest[first - 2]));
    if (over.empty()) continue;
    totals.push_back({kinds.at(rest[first - 2]), part_of(formula, term), std::move(over),
                      fmt::format("_total_{}", totals.size())});
    rest.resize(first - 2);
    rest.push_back(totals.back().variable);
  }
  return {std::move(totals), part_of(formula, rest)};
}

}  // namespace kerngauge::suites::kernel
