// Reading a table of TOML strictly: every refusal has its line, and no key goes unnoticed.
#pragma once

#include <toml++/toml.h>

#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

/// Throws InvalidArgument with the file and the line.
toml::table parse_toml(const std::string& text, const std::string& file);

Place place_of(const toml::node& node);
std::string text_of(const toml::node& node);
/// Text that is made of letters, digits and underscores, as a name in C is.
std::string name_in(const toml::node& node);
/// Gives back a name that may stand for a value in expressions, and refuses any other.
std::string variable_name(std::string name, const Place& place);
Formula formula_of(const toml::node& node);
std::vector<Formula> formulas_in(const toml::node& node);
/// A list's items, or the one that stands in its place.
std::vector<const toml::node*> items_of(const toml::node& node);

class TomlTable {
 public:
  /// Refuses any key but these. Their letter case does not matter.
  TomlTable(const toml::node& node, std::initializer_list<std::string_view> keys);

  [[nodiscard]] Place place() const { return place_of(table_); }
  [[nodiscard]] const toml::node* find(std::string_view key) const;
  [[nodiscard]] const toml::node& required(std::string_view key) const;
  [[nodiscard]] std::optional<Formula> formula(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  /// The key's place among `words`, as an enumerator or a truth, or `usual` if the key is missing.
  template <class Choice>
  [[nodiscard]] Choice choice(std::string_view key, std::initializer_list<std::string_view> words,
                              Choice usual) const {
    return find(key) == nullptr ? usual : static_cast<Choice>(place_among(key, words));
  }
  /// Refuses a table that has both.
  void exclude(std::string_view key, std::string_view other) const;

 private:
  [[nodiscard]] std::size_t place_among(std::string_view key,
                                        std::initializer_list<std::string_view> words) const;

  const toml::table& table_;
};

}  // namespace kerngauge::suites::kernel
