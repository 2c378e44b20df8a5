#include "suites/kernel/read_struct.hpp"

#include <bit>

namespace kerngauge::suites::kernel {
namespace {

constexpr std::ptrdiff_t deepest_struct = 16;
constexpr std::size_t longest_field_name = 1000;

Struct numbers_in(const TomlTable& table, const std::string& name, const Type& type) {
  const toml::node& node = table.required("value");
  std::vector<Formula> values = formulas_in(node);
  if (values.empty() || (type.is_complex && values.size() > 2))
    place_of(node).refuse(type.is_complex ? "a complex value is [real, imaginary]"
                                          : "the list of values is empty");
  if (!type.is_complex && !node.is_array()) return Struct::of({name, type.element, values[0]});
  Struct numbers;
  if (type.is_complex) {
    values.resize(2, {"0", place_of(node), 0});
    numbers.alignment = std::uint64_t{2} * type.element.bytes;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string part = !type.is_complex ? fmt::to_string(i) : i == 0 ? "real" : "imag";
    numbers.append(Struct::of({fmt::format("{}.{}", name, part), type.element, values[i]}));
  }
  return numbers;
}

std::uint64_t alignment_in(const TomlTable& table) {
  const toml::node* node = table.find("align");
  const auto bytes =
      static_cast<std::uint64_t>(node == nullptr ? 1 : node->value_or(std::int64_t{0}));
  if (!std::has_single_bit(bytes) || bytes > 4096)
    table.place().refuse("'align' must be a power of two up to 4096");
  return bytes;
}

}  // namespace

Type type_in(const toml::node& node, Placeholders& placeholders) {
  const std::string name = placeholders.in_data(node);
  const std::optional<Type> type = type_named(name);
  if (!type)
    place_of(node).refuse(
        fmt::format("the type must be f16, bf16, f32, f64, e4m3, e5m2, c64, c128, bool, i8 to i64, "
                    "u8 to u64 or "
                    "C's name for one of them, and not '{}'",
                    name));
  return *type;
}

Struct struct_in(const TomlTable& table, const std::string& name, Placeholders& placeholders) {
  if (std::ranges::count(name, '.') > deepest_struct || name.size() > longest_field_name)
    table.place().refuse(
        fmt::format("a field may be nested {} deep, with {} letters in its whole name",
                    deepest_struct, longest_field_name));
  for (const char* key : {"type", "value", "array"}) table.exclude("fields", key);
  for (const char* key : {"type", "value"}) table.exclude("array", key);
  Struct whole;
  if (const toml::node* array = table.find("array")) {
    whole = {.pointers = {{text_of(*array), place_of(*array)}}, .bytes = 8, .alignment = 8};
  } else if (const toml::node* fields = table.find("fields")) {
    Names taken;
    for (const toml::node* item : items_of(*fields)) {
      const TomlTable field(*item, {"name", "type", "value", "fields", "array", "align"});
      const toml::node* given = field.find("name");
      const std::string own = given != nullptr ? name_in(*given) : fmt::to_string(taken.size());
      if (!taken.insert(own).second)
        field.place().refuse(fmt::format("two fields are named '{}'", own));
      whole.append(struct_in(field, fmt::format("{}.{}", name, own), placeholders));
      if (whole.bytes > most_struct_bytes) break;
    }
    if (taken.empty()) place_of(*fields).refuse("a struct needs a field");
  } else {
    whole = numbers_in(table, name, type_in(table.required("type"), placeholders));
  }
  whole.finish(alignment_in(table));
  if (whole.bytes > most_struct_bytes)
    table.place().refuse(fmt::format("a struct has up to {} bytes", most_struct_bytes));
  return whole;
}

}  // namespace kerngauge::suites::kernel
