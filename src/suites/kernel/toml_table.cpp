#include "suites/kernel/toml_table.hpp"

#include <set>

#include "suites/kernel/c_tokens.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr unsigned most_key_parts = 32;

/// toml++ limits the nesting of values, but recurses without limit over the parts of a key.
void refuse_deep_keys(const std::string& text, const std::string& file) {
  unsigned line = 1;
  unsigned dots = 0;
  bool comment = false;
  for (const char c : text) {
    if (c == '\n') ++line;
    comment = c != '\n' && (comment || (c == '#' && dots == 0));
    if (c == '\n' || c == '=' || c == ',') dots = 0;
    if (c == '.' && !comment && ++dots > most_key_parts)
      Place{fmt::format("{}:{}", file, line)}.refuse(
          fmt::format("a key is nested over {} deep", most_key_parts));
  }
}

const toml::table& table_in(const toml::node& node) {
  if (!node.is_table()) place_of(node).refuse("this must be a table, as in { key = value }");
  return *node.as_table();
}

std::string checked_name(std::string name, const Place& place) {
  if (!is_identifier(name))
    place.refuse(fmt::format("'{}' is not a name of letters, digits and underscores", name));
  return name;
}

}  // namespace

toml::table parse_toml(const std::string& text, const std::string& file) {
  refuse_deep_keys(text, file);
  try {
    return toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    std::string cause(error.description());
    if (cause.find("escape") != std::string::npos || cause.find("unicode") != std::string::npos)
      cause += "; write a path with /";
    Place{fmt::format("{}:{}", file, error.source().begin.line)}.refuse(cause);
  }
}

Place place_of(const toml::node& node) {
  return {fmt::format("{}:{}", *node.source().path, node.source().begin.line)};
}

std::string text_of(const toml::node& node) {
  const std::string text = system::trimmed(node.value_or(std::string()));
  if (text.empty() || text.find_first_of("\n\0", 0, 2) != std::string::npos)
    place_of(node).refuse("this must be one line of text in quotes");
  return text;
}

std::string name_in(const toml::node& node) { return checked_name(text_of(node), place_of(node)); }

std::string variable_name(std::string name, const Place& place) {
  if (name == "i") place.refuse("i is the index of an element; choose another name");
  return checked_name(std::move(name), place);
}

std::vector<Formula> formulas_in(const toml::node& node) {
  std::vector<Formula> formulas;
  for (const toml::node* item : items_of(node)) formulas.push_back(formula_of(*item));
  return formulas;
}

Formula formula_of(const toml::node& node) {
  if (const auto* truth = node.as_boolean())
    return {truth->get() ? "1" : "0", place_of(node), truth->get() ? 1 : 0};
  if (const auto* integer = node.as_integer())
    return {fmt::to_string(integer->get()), place_of(node), integer->get()};
  if (const auto* real = node.as_floating_point())
    return {fmt::to_string(real->get()), place_of(node)};
  if (!node.is_string()) place_of(node).refuse("this must be a number, or an expression in quotes");
  return {system::trimmed(node.as_string()->get()), place_of(node)};
}

std::vector<const toml::node*> items_of(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node.as_array()) items.push_back(&item);
  return items;
}

TomlTable::TomlTable(const toml::node& node, std::initializer_list<std::string_view> keys)
    : table_(table_in(node)) {
  std::set<std::string> seen;
  for (const auto& [typed, value] : table_) {
    const std::string key = system::lower_case(typed.str());
    if (std::ranges::count(keys, key) == 0)
      place_of(value).refuse(fmt::format("there is no key '{}' here; the keys are {}", typed.str(),
                                         fmt::join(keys, ", ")));
    if (!seen.insert(key).second) place_of(value).refuse(fmt::format("'{}' is given twice", key));
  }
}

const toml::node* TomlTable::find(std::string_view key) const {
  for (const auto& [typed, value] : table_) {
    if (system::lower_case(typed.str()) == key) return &value;
  }
  return nullptr;
}

const toml::node& TomlTable::required(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) place().refuse(fmt::format("'{}' is missing", key));
  return *node;
}

std::optional<Formula> TomlTable::formula(std::string_view key) const {
  const toml::node* node = find(key);
  return node == nullptr ? std::nullopt : std::optional(formula_of(*node));
}

bool TomlTable::flag(std::string_view key) const {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_boolean()) place_of(*node).refuse("this must be true or false");
  return node != nullptr && node->as_boolean()->get();
}

std::size_t TomlTable::place_among(std::string_view key,
                                   std::initializer_list<std::string_view> words) const {
  const auto* const found = std::ranges::find(words, system::lower_case(text_of(required(key))));
  if (found == words.end())
    place_of(required(key))
        .refuse(fmt::format("'{}' must be one of {}", key, fmt::join(words, ", ")));
  return static_cast<std::size_t>(found - words.begin());
}

void TomlTable::exclude(std::string_view key, std::string_view other) const {
  if (find(key) != nullptr && find(other) != nullptr)
    place_of(*find(other)).refuse(fmt::format("'{}' does not go with '{}'", other, key));
}

}  // namespace kerngauge::suites::kernel
