#include "suites/kernel/spec.hpp"

#include "device/compile_cache.hpp"
#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/files.hpp"
#include "suites/kernel/toml_table.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_spec_bytes = 256 * KiB;
constexpr std::size_t most_names = 256;
constexpr std::string_view name_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

std::string checked_name(std::string name, const Place& place) {
  if (name.empty() || name.find_first_not_of(name_letters) != std::string::npos ||
      name.find_first_of("0123456789") == 0)
    place.refuse(fmt::format("'{}' is not a name of letters, digits and underscores", name));
  if (name == "i") place.refuse("i is the index of an element; choose another name");
  return name;
}

Element type_in(const toml::node& node) {
  const auto* const type =
      std::ranges::find(measure::elements, system::lower_case(text_of(node)), &Element::name);
  if (type == measure::elements.end())
    place_of(node).refuse(
        "the type must be f16, bf16, f32, f64, e4m3, e5m2, i8 to i64, or u8 to u64");
  return *type;
}

std::vector<Formula> formulas_in(const toml::node& node) {
  std::vector<Formula> formulas;
  for (const toml::node* item : items_of(node)) formulas.push_back(formula_of(*item));
  return formulas;
}

Call call_in(const TomlTable& table) {
  Call call{text_of(table.required("kernel")), place_of(table.required("kernel")),
            formulas_in(table.required("global")), formulas_in(table.required("local"))};
  if (call.global.empty() || call.global.size() > 3)
    place_of(table.required("global")).refuse("'global' takes one to three sizes");
  if (call.local.size() != call.global.size())
    place_of(table.required("local")).refuse("'local' takes as many sizes as 'global'");
  if (const toml::node* shared = table.find("shared")) call.shared = formulas_in(*shared);
  return call;
}

results::Value axis_value(const toml::node& node) {
  if (node.is_boolean()) return std::uint64_t{node.as_boolean()->get() ? 1U : 0U};
  if (node.is_string()) return text_of(node);
  const Formula number = formula_of(node);
  if (number.integer && *number.integer >= 0) return static_cast<std::uint64_t>(*number.integer);
  // As a macro, 2.0 must stay a float.
  return number.integer || number.text.find_first_of(".en") != std::string::npos
             ? number.text
             : number.text + ".0";
}

/// In the order of the file.
std::vector<Axis> axes_in(const toml::node& node) {
  if (!node.is_table())
    place_of(node).refuse("write [axes], and under it lines such as BLOCK = [64, 128]");
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [name, values] : *node.as_table()) entries.emplace_back(name.str(), &values);
  if (entries.size() > most_names)
    place_of(node).refuse(fmt::format("there are over {} axes", most_names));
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  std::vector<Axis> axes;
  for (const auto& [name, values] : entries) {
    if (name == "cache")
      place_of(*values).refuse("every kernel has the axis cache; use --set cache=hot");
    Axis& axis = axes.emplace_back(Axis{checked_name(name, place_of(*values))});
    for (const toml::node* item : items_of(*values)) axis.values.push_back(axis_value(*item));
    if (axis.values.empty()) place_of(*values).refuse("an axis needs a value");
  }
  return axes;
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

Origin origin_in(const TomlTable& table, const char* formula_key, const char* file_key,
                 const fs::path& folder) {
  table.exclude(formula_key, file_key);
  if (const toml::node* file = table.find(file_key))
    return DataFile{path_in(text_of(*file), folder), place_of(*file)};
  const toml::node* node = table.find(formula_key);
  if (node == nullptr) return {};
  if (!node->is_array() || formula_key != std::string_view("fill")) return formula_of(*node);
  const std::vector<Formula> ends = formulas_in(*node);
  if (ends.size() != 2) place_of(*node).refuse("a uniform fill is [low, high]");
  return Uniform{ends[0], ends[1]};
}

void read_array(const TomlTable& table, const Spec& spec, Argument& array) {
  array.fill = origin_in(table, "fill", "file", spec.path.parent_path());
  array.expected = origin_in(table, "expect", "expect_file", spec.path.parent_path());
  array.is_output = table.flag("output") || is_given(array.expected);
  array.is_scratch = table.flag("scratch");
  if (array.is_output && array.is_scratch) array.place.refuse("an output is not scratch");
  if (!array.is_output && !array.is_scratch && !is_given(array.fill))
    array.place.refuse(fmt::format(
        "'{}' needs one of fill, file, expect, expect_file, output and scratch", array.name));
  if (const toml::node* tolerance = table.find("tolerance")) {
    if (!array.is_output) place_of(*tolerance).refuse("only an output has a tolerance");
    array.tolerance = tolerance_in(*tolerance, array.type);
  }
  if (const toml::node* type = table.find("reference_type")) {
    if (!array.is_output || !spec.reference)
      place_of(*type).refuse("this is for an output, and a reference kernel");
    array.reference_type = type_in(*type);
  }
}

Argument argument_in(const toml::node& node, const Spec& spec) {
  const TomlTable table(node, {"name", "type", "value", "count", "fill", "file", "expect",
                               "expect_file", "output", "scratch", "tolerance", "reference_type"});
  Argument argument{checked_name(text_of(table.required("name")), table.place()),
                    type_in(table.required("type")), table.place(), table.formula("value"),
                    table.formula("count")};
  argument.reference_type = argument.type;
  if (std::ranges::count(spec.arguments, argument.name, &Argument::name) != 0)
    argument.place.refuse(fmt::format("two arguments are named '{}'", argument.name));
  const bool is_axis = std::ranges::count(spec.axes, argument.name, &Axis::name) != 0;
  table.exclude("value", "count");
  if (argument.count) {
    if (is_axis)
      argument.place.refuse(fmt::format("'{}' names both an array and an axis", argument.name));
    read_array(table, spec, argument);
    return argument;
  }
  for (const char* key : {"fill", "file", "expect", "expect_file", "output", "scratch", "tolerance",
                          "reference_type"}) {
    if (table.find(key) != nullptr)
      place_of(*table.find(key))
          .refuse(fmt::format("'{}' is for an array, which has a count", key));
  }
  if (is_axis && Axis{argument.name}.is_macro())
    argument.place.refuse(
        fmt::format("the axis {} is a macro, and would replace a parameter of that name; give the "
                    "axis a small letter, and this its value",
                    argument.name));
  if (is_axis && argument.value && argument.value->text != argument.name)
    argument.place.refuse(
        fmt::format("'{}' is an axis, and takes its value from there", argument.name));
  if (!argument.value && !is_axis)
    argument.place.refuse(fmt::format("'{}' needs a value or a count", argument.name));
  if (is_axis) argument.value = Formula{argument.name, argument.place};
  return argument;
}

/// Gives its text with that of its includes.
std::string read_source_of(const TomlTable& table, Spec& spec) {
  std::vector<std::string> typed;
  if (const toml::node* options = table.find("options")) {
    for (const toml::node* item : items_of(*options)) typed.push_back(text_of(*item));
  }
  const toml::node& node = table.required("source");
  const fs::path path = path_in(text_of(node), spec.path.parent_path());
  const CompilerOptions options(typed, spec.path.parent_path(),
                                system::lower_case(path.extension().string()) == ".cu");
  spec.options = options.options;
  try {
    TracedSource traced = read_source(path, options);
    spec.source = std::make_shared<device::Source>(std::move(traced.source));
    spec.files.insert(spec.files.end(), traced.files.begin(), traced.files.end());
    return std::move(traced.all_text);
  } catch (const InvalidArgument& cause) {
    place_of(node).refuse(cause.what());
  }
}

/// Unless macros could make up the name.
void require_named(const Call& call, const Spec& spec, const std::string& all_text) {
  std::string name = system::trimmed(call.kernel.substr(0, call.kernel.find('<')));
  name.erase(0, name.rfind(':') + 1);
  const bool made_up = !spec.source->is_traced || all_text.find("##") != std::string::npos ||
                       std::ranges::any_of(spec.options, [&](const auto& option) {
                         return option.find(name) != std::string::npos;
                       });
  if (!made_up && all_text.find(name) == std::string::npos &&
      std::ranges::count(spec.axes, name, &Axis::name) == 0)
    call.place.refuse(fmt::format("{} has no kernel '{}'", spec.source->path.string(), name));
}

/// Adds the data files to the spec's files, and gives it its fingerprint.
void take_in_data(const std::string& text, Spec& spec) {
  spec.fingerprint = device::fingerprint({text, spec.source->fingerprint});
  for (const Argument& argument : spec.arguments) {
    for (const Origin* origin : {&argument.fill, &argument.expected}) {
      const auto* file = std::get_if<DataFile>(origin);
      if (file == nullptr) continue;
      const Bytes bytes = values_of(*file).bytes;
      spec.fingerprint = device::fingerprint(
          {spec.fingerprint, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
      spec.files.push_back(file->path);
    }
  }
}

}  // namespace

std::optional<Place> Spec::unchecked() const {
  for (const Argument& argument : arguments) {
    if (argument.is_output && !is_given(argument.expected) && !reference) return argument.place;
  }
  return std::ranges::any_of(arguments, &Argument::is_output) ? std::nullopt
                                                              : std::optional(call.place);
}

Spec read_spec(const fs::path& path) {
  const std::string text = read_text(path, most_spec_bytes);
  const toml::table root = parse_toml(text, path.string());
  const TomlTable table(root, {"source", "kernel", "name", "global", "local", "shared", "where",
                               "work", "options", "reference", "axes", "arg"});
  Spec spec{.path = path, .call = call_in(table), .where = table.formula("where"), .files = {path}};
  const toml::node* name = table.find("name");
  spec.name = name != nullptr
                  ? text_of(*name)
                  : system::trimmed(spec.call.kernel.substr(0, spec.call.kernel.find('<')));
  const std::string all_text = read_source_of(table, spec);
  if (const toml::node* reference = table.find("reference"))
    spec.reference = call_in(TomlTable(*reference, {"kernel", "global", "local", "shared"}));
  if (const toml::node* node = table.find("work")) {
    const TomlTable work(*node, {"bytes", "ops", "items"});
    work.exclude("ops", "items");
    spec.bytes = work.formula("bytes");
    spec.ops = work.formula("ops");
    spec.items = work.formula("items");
  }
  if (const toml::node* axes = table.find("axes")) spec.axes = axes_in(*axes);
  if (const toml::node* arguments = table.find("arg")) {
    if (items_of(*arguments).size() > most_names)
      place_of(*arguments).refuse(fmt::format("there are over {} arguments", most_names));
    for (const toml::node* item : items_of(*arguments))
      spec.arguments.push_back(argument_in(*item, spec));
  }
  require_named(spec.call, spec, all_text);
  if (spec.reference) require_named(*spec.reference, spec, all_text);
  spec.warnings = idle_axis_warnings(spec, all_text);
  take_in_data(text, spec);
  return spec;
}

}  // namespace kerngauge::suites::kernel
