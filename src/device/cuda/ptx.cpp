#include "device/cuda/ptx.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cctype>
#include <cstdlib>
#include <set>
#include <sstream>

#include "system/text.hpp"

namespace kerngauge::device::cuda {
namespace {

/// Directives keep their dot.
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  for (const char c : text) {
    const bool is_letter =
        std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%';
    if (c == '.' || (is_letter && !is_in_word)) words.emplace_back();
    is_in_word = is_letter || c == '.';
    if (is_in_word) words.back() += c;
  }
  return words;
}

/// The length of the comment or quoted text that `text` starts with, or 0.
std::size_t aside_in(std::string_view text) {
  for (const auto& [open, close] :
       {std::pair<std::string_view, std::string_view>{"//", "\n"}, {"/*", "*/"}, {"\"", "\""}}) {
    if (text.starts_with(open))
      return std::min(text.find(close, open.size()), text.size() - close.size()) + close.size();
  }
  return 0;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

Ptx::Ptx(std::string_view text) {
  std::string statement;
  bool has_initializer = false;
  for (int depth = 0; !text.empty();) {
    const std::size_t aside = aside_in(text);
    const char c = aside != 0 ? ' ' : text[0];
    text.remove_prefix(std::max<std::size_t>(aside, 1));
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    has_initializer |= depth == 0 && c == '=';
    if (depth == 0 && (c == ';' || (c == '}' && !has_initializer))) {
      take(std::exchange(statement, {}));
      has_initializer = false;
    } else {
      statement += c;
    }
  }
}

/// Directives that end with their line, such as .version, come before the statement's own words.
void Ptx::take(const std::string& statement) {
  const std::size_t end = statement.find_first_of("={");
  const std::string head = statement.substr(0, end);
  const std::string rest = end == std::string::npos ? "" : statement.substr(end + 1);
  const std::vector<std::string> words = words_in(head);
  const auto has = [&](const char* word) { return std::ranges::count(words, word) != 0; };
  if (has(".entry") || has(".func")) {
    // A function's result comes before its name, in brackets.
    std::string named = head.substr(head.rfind(has(".entry") ? ".entry" : ".func"));
    if (words_in(named.substr(0, named.find('('))).size() == 1) named.erase(0, named.find(')'));
    const std::vector<std::string> after = words_in(named);
    const auto name = std::ranges::find_if(after, [](const auto& word) { return word[0] != '.'; });
    if (name != after.end() && end != std::string::npos)
      functions_[*name] = {has(".entry"), named, rest};
  } else if ((has(".const") || has(".global")) && !has(".extern")) {
    const std::string declaration = head.substr(head.rfind(has(".const") ? ".const" : ".global"));
    Variable variable = storage_in(declaration);
    variable.symbol = words_in(declaration.substr(0, declaration.find('['))).back();
    variable.name = name_in_source(variable.symbol);
    variables_.push_back({std::move(variable), has(".const"), system::trimmed(rest)});
  }
}

std::vector<std::string> Ptx::entries() const {
  std::vector<std::string> symbols;
  for (const auto& [symbol, function] : functions_) {
    if (function.is_entry) symbols.push_back(symbol);
  }
  return symbols;
}

std::vector<std::string> Ptx::parameters_of(const std::string& entry) const {
  const auto function = functions_.find(entry);
  if (function == functions_.end() || !function->second.is_entry)
    throw CompileError(name_in_source(entry) + " is not a __global__ function");
  const std::string& head = function->second.head;
  std::istringstream list(head.substr(0, head.find(')')));
  std::vector<std::string> parameters;
  for (std::string text; std::getline(list, text, ',');) {
    if (const std::size_t start = text.find(".param"); start != std::string::npos)
      parameters.push_back(text.substr(start));
  }
  return parameters;
}

std::vector<Variable> Ptx::variables_for(const std::string& entry) const {
  std::set<std::string> reached{entry};
  for (std::vector pending{entry}; !pending.empty();) {
    const auto function = functions_.find(pending.back());
    pending.pop_back();
    if (function == functions_.end()) continue;
    for (std::string& word : words_in(function->second.body)) {
      if (word[0] != '.' && word[0] != '%' && reached.insert(word).second)
        pending.push_back(std::move(word));
    }
  }
  std::vector<Variable> all;
  for (const auto& [variable, is_constant, initializer] : variables_) {
    all.push_back(variable);
    all.back().is_blank_constant =
        is_constant && initializer.empty() && reached.contains(variable.symbol);
  }
  return all;
}

std::string Ptx::target_of(const std::string& variable) const {
  const auto found = std::ranges::find_if(
      variables_, [&](const Declared& one) { return one.variable.symbol == variable; });
  return found == variables_.end() ? "" : found->initializer;
}

Variable storage_in(const std::string& declaration) {
  const auto number = [](const std::string& text, std::size_t first) {
    return std::strtoull(text.c_str() + first, nullptr, 10);
  };
  Variable storage;
  const std::vector<std::string> words = words_in(declaration);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == ".align" && i + 1 < words.size())
      storage.alignment = static_cast<unsigned>(number(words[i + 1], 0));
    if (word.size() < 3 || word[0] != '.' || number(word, 2) == 0) continue;
    storage.bytes = number(word, 2) / 8;
    if (word[1] != 'b') storage.is_float = word[1] == 'f';  // The b types say nothing of their use.
  }
  for (std::size_t at = 0; (at = declaration.find('[', at)) != std::string::npos;) {
    storage.bytes *= number(declaration, ++at);
    storage.is_float.reset();
  }
  return storage;
}

std::string name_in_source(const std::string& symbol) {
  // A plain name such as "f" would be demangled as a type.
  if (!symbol.starts_with("_Z")) return symbol;
  std::string name = boost::core::demangle(symbol.c_str());
  if (name.starts_with("void ")) name.erase(0, 5);
  for (std::size_t at = name.size(), depth = 0; name.ends_with(')') && at-- > 0;) {
    depth += name[at] == ')' ? 1 : 0;
    if (name[at] == '(' && --depth == 0) return name.substr(0, at);
  }
  return name;
}

std::string symbol_of_variable(std::string_view name) {
  if (name.find("::") == std::string_view::npos) return std::string(name);
  std::string symbol = "_ZN";
  for (std::size_t end = 0; end != std::string_view::npos;
       name.remove_prefix(std::min(end + 2, name.size()))) {
    end = name.find("::");
    symbol += fmt::format("{}{}", name.substr(0, end).size(), name.substr(0, end));
  }
  return symbol + 'E';
}

std::string entry_named(const std::string& name, const std::vector<std::string>& symbols) {
  constexpr std::size_t most_listed = 8;
  if (std::ranges::count(symbols, name) != 0) return name;
  std::vector<std::string> matches;
  std::vector<std::string> names;
  for (const std::string& symbol : symbols) {
    names.push_back(name_in_source(symbol));
    if (is_name_of(without_spaces(name), without_spaces(names.back()))) matches.push_back(symbol);
  }
  if (matches.size() == 1) return matches[0];
  if (!matches.empty())
    throw CompileError(fmt::format("several kernels are named {}; give one of the symbols {}", name,
                                   fmt::join(matches, ", ")));
  const bool is_cut = names.size() > most_listed;
  names.resize(std::min(names.size(), most_listed));
  throw CompileError(fmt::format("the source has no kernel {}; it has {}{}", name,
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")),
                                 is_cut ? " and more" : ""));
}

}  // namespace kerngauge::device::cuda
