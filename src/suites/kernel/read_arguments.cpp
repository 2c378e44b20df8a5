#include "suites/kernel/read_arguments.hpp"

#include "suites/kernel/options.hpp"
#include "suites/kernel/read_struct.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

using device::ImageForm;
using device::Sampling;

constexpr std::size_t most_arguments = 256;
constexpr std::size_t most_sides = 32;
constexpr std::array image_keys{"channels", "filter",  "address", "normalized",
                                "scaled",   "surface", "buffer"};
constexpr std::array array_keys{"fill",    "file",      "expect",         "expect_file", "output",
                                "scratch", "tolerance", "reference_type", "order"};

void refuse_keys(const TomlTable& table, std::span<const char* const> keys, const char* owner) {
  for (const char* key : keys) {
    if (const toml::node* node = table.find(key))
      place_of(*node).refuse(fmt::format("'{}' is for {}", key, owner));
  }
}

measure::Tolerance tolerance_in(const toml::node& node, const Element& type) {
  if (node.is_string() && system::lower_case(text_of(node)) == "auto") return {.is_auto = true};
  if (!node.is_table())
    place_of(node).refuse("a tolerance is \"auto\", or a table such as { ulp = 2, abs = 1e-6 }");
  const TomlTable table(node, {"ulp", "abs", "rel"});
  if (table.find("ulp") != nullptr && !type.is_float())
    table.place().refuse("an integer has no ulp; use abs");
  const auto bound = [&](const char* key) {
    const double value = table.find(key) == nullptr ? 0 : table.find(key)->value_or(-1.0);
    if (!std::isfinite(value) || value < 0)
      table.place().refuse(fmt::format("'{}' must be a number from 0 up", key));
    return value;
  };
  return {{bound("ulp"), bound("abs"), bound("rel")}};
}

/// Refuses what neither CUDA nor OpenCL has.
void require_possible(const ImageForm& form, const Array& array, const Place& place) {
  const Element& type = array.type;
  const Sampling& sampling = form.sampling;
  const bool gives_floats = type.is_float() || form.is_scaled;
  const bool repeats =
      sampling.address == Sampling::Address::wrap || sampling.address == Sampling::Address::mirror;
  const std::array<std::pair<bool, const char*>, 7> faults{
      {{form.sides.empty() || form.sides.size() > 3, "'image' takes one to three sizes"},
       {array.is_complex || !is_pixel_type(type),
        "an image holds f16, f32, or integers of up to 32 bits"},
       {form.is_scaled && (type.is_float() || type.bytes > 2),
        "only integers of 8 or 16 bits can be scaled"},
       {sampling.filter == Sampling::Filter::linear && !gives_floats,
        "a linear filter needs floats, or scaled = true"},
       {repeats && !sampling.is_normalized, "wrap and mirror need normalized = true"},
       {form.is_buffer && form.sides.size() != 1, "an image in a buffer has one size"},
       {form.is_buffer && form.is_surface, "a surface cannot be in a buffer"}}};
  for (const auto& [holds, cause] : faults) {
    if (holds) place.refuse(cause);
  }
}

void read_image(const TomlTable& table, Array& array) {
  const toml::node& node = table.required("image");
  const std::vector<Formula> sides = formulas_in(node);
  array.shape.assign(sides.rbegin(), sides.rend());
  ImageForm form{
      .sides = std::vector<std::uint64_t>(sides.size()),
      .sampling = {table.choice("address", {"wrap", "clamp", "mirror", "border"},
                                Sampling::Address::clamp),
                   table.choice("filter", {"nearest", "linear"}, Sampling::Filter::nearest),
                   table.flag("normalized")},
      .is_scaled = table.flag("scaled"),
      .is_surface = table.flag("surface"),
      .is_buffer = table.flag("buffer")};
  if (const std::optional<Formula> channels = table.formula("channels")) {
    if (channels->integer != 1 && channels->integer != 2 && channels->integer != 4)
      channels->place.refuse("an image has 1, 2 or 4 channels");
    form.channels = static_cast<unsigned>(*channels->integer);
    if (form.channels > 1) array.shape.push_back(*channels);
  }
  require_possible(form, array, place_of(node));
  form.is_surface |= !array.is_input() && !form.is_buffer;  // A texture cannot be written.
  array.image = std::move(form);
}

class ArgumentReader {
 public:
  ArgumentReader(const toml::node& node, Placeholders& placeholders, const Spec& spec)
      : table_(node,
               {"name",   "type",        "value",      "count",   "fill",      "file",
                "expect", "expect_file", "output",     "scratch", "tolerance", "reference_type",
                "order",  "symbol",      "fields",     "align",   "image",     "channels",
                "filter", "address",     "normalized", "scaled",  "surface",   "buffer"}),
        placeholders_(placeholders),
        spec_(spec),
        name_(variable_name(text_of(table_.required("name")), table_.place())) {}

  Argument read() {
    if (spec_.index_of(name_) != spec_.arguments.size())
      table_.place().refuse(fmt::format("two arguments are named '{}'", name_));
    if (!has("image")) refuse_keys(table_, image_keys, "an image");
    table_.exclude("count", "image");
    for (const char* key : {"count", "image", "file", "expect_file"}) {
      for (const char* of_value : {"value", "fields", "align"}) table_.exclude(of_value, key);
      if (has(key)) return {name_, table_.place(), array(), symbol()};
    }
    refuse_keys(table_, array_keys, "an array, which has a count");
    const bool has_members = has("fields") || has("align") || type().is_complex ||
                             (has("value") && table_.required("value").is_array());
    if (!has_members) return {name_, table_.place(), scalar(), symbol()};
    refuse_axis_name("a struct");
    return {name_, table_.place(), struct_in(table_, name_, placeholders_), symbol()};
  }

 private:
  [[nodiscard]] bool has(const char* key) const { return table_.find(key) != nullptr; }
  Type type() { return type_in(table_.required("type"), placeholders_); }

  void refuse_axis_name(const char* kind) const {
    if (std::ranges::count(spec_.axes, name_, &Axis::name) != 0)
      table_.place().refuse(fmt::format("'{}' names both {} and an axis", name_, kind));
  }

  [[nodiscard]] std::optional<std::string> symbol() const {
    if (has("symbol") && table_.required("symbol").is_string())
      return text_of(table_.required("symbol"));
    return table_.flag("symbol") ? std::optional(name_) : std::nullopt;
  }

  Scalar scalar() {
    const Place place = table_.place();
    const std::optional<Formula> value = table_.formula("value");
    const auto axis = std::ranges::find(spec_.axes, name_, &Axis::name);
    if (axis == spec_.axes.end()) {
      if (!value) place.refuse(fmt::format("'{}' needs a value or a count", name_));
      return {name_, type().element, *value};
    }
    if (axis->is_macro)
      place.refuse(fmt::format(
          "the axis {} is a macro, and would replace a parameter of that name; list only the real "
          "macros in 'macros', or name this argument otherwise and give it a value",
          name_));
    if (value && value->text != name_)
      place.refuse(fmt::format("'{}' is an axis, and takes its value from there", name_));
    return {name_, type().element, {name_, place}};
  }

  Origin origin(const char* formula_key, const char* file_key) {
    table_.exclude(formula_key, file_key);
    if (const toml::node* file = table_.find(file_key))
      return DataFile{path_in(placeholders_.in_data(*file), spec_.path.parent_path()),
                      place_of(*file)};
    const toml::node* node = table_.find(formula_key);
    if (node == nullptr) return {};
    if (!node->is_array() || formula_key != std::string_view("fill")) return formula_of(*node);
    const std::vector<Formula> ends = formulas_in(*node);
    if (ends.size() != 2) place_of(*node).refuse("a uniform fill is [low, high]");
    return Uniform{ends[0], ends[1]};
  }

  Array array() {
    refuse_axis_name("an array");
    const auto [element, is_complex] = type();
    Array array{.type = element,
                .is_complex = is_complex,
                .fill = origin("fill", "file"),
                .expected = origin("expect", "expect_file"),
                .is_output = table_.flag("output") || has("expect") || has("expect_file"),
                .is_scratch = table_.flag("scratch"),
                .is_unordered = table_.choice("order", {"exact", "any"}, false),
                .reference_type = element};
    if (array.is_output && array.is_scratch) table_.place().refuse("an output is not scratch");
    if (array.is_input() && !is_given(array.fill))
      table_.place().refuse(fmt::format(
          "'{}' needs one of fill, file, expect, expect_file, output and scratch", name_));
    if (const toml::node* count = table_.find("count")) {
      array.shape = formulas_in(*count);
      if (array.shape.empty() || array.shape.size() > most_sides)
        place_of(*count).refuse(fmt::format("'count' takes 1 to {} sizes", most_sides));
    }
    if (has("image")) read_image(table_, array);
    read_check(array);
    return array;
  }

  void read_check(Array& array) {
    if (!array.is_output)
      refuse_keys(table_, std::array{"tolerance", "reference_type", "order"}, "an output");
    if (has("tolerance")) array.tolerance = tolerance_in(table_.required("tolerance"), array.type);
    if (array.is_unordered && array.is_complex)
      place_of(table_.required("order")).refuse("complex numbers cannot be put in order");
    if (const toml::node* node = table_.find("reference_type")) {
      const Type wanted = type_in(*node, placeholders_);
      if (wanted.is_complex != array.is_complex)
        place_of(*node).refuse("'type' and 'reference_type' must both be complex, or neither");
      array.reference_type = wanted.element;
    }
  }

  TomlTable table_;
  Placeholders& placeholders_;
  const Spec& spec_;
  std::string name_;
};

}  // namespace

void read_arguments(const toml::node& tables, Placeholders& placeholders, Spec& spec) {
  const std::vector<const toml::node*> items = items_of(tables);
  if (items.size() > most_arguments)
    place_of(tables).refuse(fmt::format("there are over {} arguments", most_arguments));
  for (const toml::node* item : items)
    spec.arguments.push_back(ArgumentReader(*item, placeholders, spec).read());
  for (const Argument& argument : spec.arguments) {
    for (const Pointer& pointer : argument.pointers()) {
      const std::size_t target = spec.index_of(pointer.array);
      if (target == spec.arguments.size() || spec.arguments[target].array() == nullptr ||
          spec.arguments[target].symbol)
        pointer.place.refuse(
            fmt::format("no [[arg]] that is a plain array is named '{}'", pointer.array));
    }
  }
}

}  // namespace kerngauge::suites::kernel
