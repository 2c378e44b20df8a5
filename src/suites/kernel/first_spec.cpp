#include "suites/kernel/first_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "suites/kernel/c_tokens.hpp"
#include "suites/kernel/declarations.hpp"
#include "suites/kernel/files.hpp"
#include "suites/kernel/toml_table.hpp"
#include "suites/kernel/type_names.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr unsigned deepest_guessed_struct = 3;
constexpr std::size_t most_guessed_fields = 1000;

std::string quoted_for_toml(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string todo(const std::string& line, std::string_view task) {
  return fmt::format("{:32}  # TODO: {}\n", line, task);
}

/// A number or a vector of numbers.
struct Numbers {
  std::string type;
  unsigned lanes = 1;
  unsigned alignment = 0;  ///< Of a vector.
  bool is_float = true;
};

class SpecWriter {
 public:
  SpecWriter(const Declarations& source, const KernelDefinition& kernel, bool is_cuda)
      : source_(source), kernel_(kernel), is_cuda_(is_cuda) {
    for (const auto& [name, value] : source.tunable_macros) taken_.insert(name);
    for (const Declared& parameter : kernel.template_parameters) taken_.insert(parameter.name);
  }

  std::string text(const std::string& source_path) {
    std::string all =
        fmt::format("source = {}\n{}\n{}", quoted_for_toml(source_path), launch(), axes());
    for (const Declared& parameter : kernel_.parameters) {
      if (!parameter.is_local && parameter.type != "sampler_t")
        all += heading(parameter) + argument(parameter);
    }
    for (const Declared& constant : source_.constants) {
      all += heading(constant) + todo(fmt::format("symbol = \"{}\"", constant.name),
                                      "remove this [[arg]] if the kernel does not read it");
      all += constant.length.empty() ? value(constant) : array(constant, length_of(constant));
    }
    return all;
  }

 private:
  [[nodiscard]] std::string launch() const {
    std::vector<std::string> instance;
    for (const Declared& parameter : kernel_.template_parameters)
      instance.push_back("{" + parameter.name + "}");
    std::string lines = "kernel = " +
                        quoted_for_toml(instance.empty() ? kernel_.name
                                                         : fmt::format("{}<{}>", kernel_.name,
                                                                       fmt::join(instance, ", "))) +
                        "\n";
    const std::size_t sides = kernel_.dimensions - 1;
    lines += todo(std::array{R"(global = "n")", R"(global = ["n", "n"])",
                             R"(global = ["n", "n", "n"])"}[sides],
                  "the threads of the whole launch");
    std::vector<std::string> group =
        std::array<std::vector<std::string>, 3>{{{"256"}, {"16", "16"}, {"8", "8", "4"}}}[sides];
    if (kernel_.group.size() == 3)
      std::ranges::transform(std::span(kernel_.group).first(group.size()), group.begin(),
                             quoted_for_toml);
    lines += todo(fmt::format("local = [{}]", fmt::join(group, ", ")), "the threads of one group");
    const auto locals =
        static_cast<std::size_t>(std::ranges::count_if(kernel_.parameters, &Declared::is_local));
    if (locals != 0 || kernel_.has_dynamic_shared)
      lines +=
          todo(fmt::format("shared = [{}]",
                           fmt::join(std::vector(std::max<std::size_t>(locals, 1), 1024), ", ")),
               "the bytes of dynamic shared memory");
    std::vector<std::string> macros;
    for (const auto& [name, value] : source_.tunable_macros)
      macros.push_back(quoted_for_toml(name));
    lines += todo(fmt::format("macros = [{}]", fmt::join(macros, ", ")),
                  "the axes that the source needs as macros");
    lines +=
        todo(R"(# work = { bytes = "8 * n" })", "the bytes read plus written, or ops, for a rate");
    return lines +
           "# TODO: check each output with `expect`, or with one of these:\n"
           "# reference = { python = \"reference.py:answer\" }\n"
           "# reference = { kernel = \"plain\", global = \"n\", local = 256 }\n";
  }

  [[nodiscard]] std::string axes() const {
    std::string lines =
        "[axes]\n" +
        todo(fmt::format("n = [{}]", std::array{1048576, 1024, 128}[kernel_.dimensions - 1]),
             "the sizes to try");
    for (const auto& [name, value] : source_.tunable_macros)
      lines += fmt::format("{} = [{}]\n", name, value);
    for (const Declared& parameter : kernel_.template_parameters) {
      const bool is_type = parameter.type == "typename" || parameter.type == "class";
      const bool has_number = !parameter.usual.empty() &&
                              parameter.usual.find_first_not_of("0123456789") == std::string::npos;
      lines += todo(fmt::format("{} = [{}]", parameter.name,
                                is_type      ? "\"float\""
                                : has_number ? parameter.usual
                                             : "1"),
                    "the template's arguments to try");
    }
    return lines;
  }

  /// Only an integer may share its name with the axis n.
  std::string heading(const Declared& declared) {
    std::string name = is_identifier(declared.name) ? declared.name : "unnamed";
    const auto numbers = numbers_of(declared);
    const bool is_integer = numbers && !numbers->is_float && numbers->lanes == 1 &&
                            !declared.is_pointer && declared.length.empty();
    if ((name == "n" && !is_integer) || !taken_.insert(name).second)
      name = fmt::format("{}_{}", name, ++renamed_);
    return fmt::format("\n[[arg]]\nname = \"{}\"\n", name);
  }

  [[nodiscard]] std::optional<Numbers> numbers_of(const Declared& declared) const {
    const std::string& name = declared.type;
    if (std::ranges::count(kernel_.template_parameters, name, &Declared::name) != 0)
      return Numbers{"{" + name + "}"};
    const std::optional<Lanes> lanes = lanes_named(name, is_cuda_);
    if (!lanes) return std::nullopt;
    return Numbers{std::string(lanes->type.name()), lanes->count, lanes->alignment,
                   lanes->type.element.is_float()};
  }

  /// An array's length as an expression, with the source's macros replaced.
  [[nodiscard]] std::string length_of(const Declared& declared) const {
    if (const std::uint64_t count = source_.count_of(declared); count != 0)
      return fmt::to_string(count);
    std::string length;
    for (const std::string& token : CTokens(declared.length).code)
      length += source_.aliases.contains(token) ? "(" + source_.aliases.at(token) + ")" : token;
    return length;
  }

  [[nodiscard]] std::string elements() const {
    return std::array{"n", "n * n", "n * n * n"}[kernel_.dimensions - 1];
  }

  std::string argument(const Declared& parameter) {
    const std::string& type = parameter.type;
    if (type.starts_with("image") || type == "cudaTextureObject_t" || type == "cudaSurfaceObject_t")
      return image(parameter);
    if (!parameter.is_pointer && parameter.length.empty()) return value(parameter);
    return array(parameter, elements()) + (parameter.is_const ? "" : output_lines());
  }

  static std::string output_lines() {
    return todo("output = true",
                "remove this and the tolerance if the kernel only reads the array") +
           "tolerance = \"auto\"\n";
  }

  [[nodiscard]] std::string array(const Declared& declared, const std::string& count) const {
    const std::optional<Numbers> numbers = numbers_of(declared);
    const Numbers known = numbers.value_or(Numbers{"u8", 1, 0, false});
    const std::string type = fmt::format("type = \"{}\"", known.type);
    return (numbers ? type + "\n"
                    : todo(type, fmt::format("the numbers that make up {}", declared.type))) +
           todo("count = " + quoted_for_toml(known.lanes == 1
                                                 ? count
                                                 : fmt::format("{} * {}", known.lanes, count)),
                "the number of values") +
           todo(known.is_float         ? "fill = [-1, 1]"
                : known.type == "bool" ? "fill = [0, 1]"
                                       : "fill = [0, 100]",
                "the range of its values before a launch");
  }

  static std::string image(const Declared& parameter) {
    const std::string& type = parameter.type;
    const bool is_written =
        type == "cudaSurfaceObject_t" || (type.starts_with("image") && parameter.is_written);
    return todo("type = \"f32\"", "the type of a channel") +
           todo(type.starts_with("image1")   ? R"(image = ["n"])"
                : type.starts_with("image3") ? "image = [128, 128, 128]"
                                             : "image = [1024, 1024]",
                "the width, and any height and depth") +
           todo("channels = 4", "1, 2 or 4") +
           (type == "image1d_buffer_t" ? "buffer = true\n" : "") +
           (is_written ? "output = true\ntolerance = \"auto\"\n" : "fill = [0, 1]\n");
  }

  std::string value(const Declared& declared) {
    std::string lines;
    for (const std::string& entry : entries_of(declared, 0)) lines += entry + "\n";
    lines.pop_back();
    const std::size_t last = lines.rfind('\n') + 1;
    const bool is_known = numbers_of(declared) || source_.structs.contains(declared.type);
    return lines.substr(0, last) +
           todo(lines.substr(last),
                is_known
                    ? "its value"
                    : fmt::format("the type or the fields of {}, and its value", declared.type));
  }

  /// The keys that describe a value, or a field of one.
  std::vector<std::string> entries_of(const Declared& declared, unsigned depth) {
    if (declared.is_pointer) return {"array = \"TODO\""};
    if (const auto members = source_.structs.find(declared.type);
        members != source_.structs.end() && depth < deepest_guessed_struct) {
      std::string fields = "fields = [";
      for (const Declared& member : members->second.members) {
        if (++fields_ > most_guessed_fields) break;
        fields += fmt::format("{}{{ name = {}, {} }},", depth == 0 ? "\n  " : " ",
                              quoted_for_toml(member.name),
                              fmt::join(entries_of(member, depth + 1), ", "));
      }
      fields += depth == 0 ? "\n]" : " ]";
      if (members->second.alignment == 1) return {fields};
      return {fmt::format("align = {}", members->second.alignment), fields};
    }
    const Numbers numbers = numbers_of(declared).value_or(Numbers{"i32", 1, 0, false});
    std::vector entries{fmt::format("type = \"{}\"", numbers.type)};
    const std::size_t count =
        numbers.lanes * std::clamp<std::size_t>(source_.count_of(declared), 1, most_guessed_fields);
    const bool is_size =
        !numbers.is_float && (numbers.type.ends_with("32") || numbers.type.ends_with("64"));
    if (numbers.lanes > 1) entries.push_back(fmt::format("align = {}", numbers.alignment));
    entries.push_back(count > 1
                          ? fmt::format("value = [{}]", fmt::join(std::vector(count, 1), ", "))
                      : is_size ? "value = \"n\""
                                : "value = 1");
    return entries;
  }

  const Declarations& source_;
  const KernelDefinition& kernel_;
  bool is_cuda_;
  Names taken_{"i", "cache"};
  unsigned renamed_ = 0;
  std::size_t fields_ = 0;
};

}  // namespace

std::string first_spec(const std::filesystem::path& source,
                       const std::optional<std::string>& kernel,
                       const std::filesystem::path& folder) {
  using device::Language;
  const std::optional<Language> language = language_by_suffix(source);
  if (language != Language::cuda && language != Language::opencl)
    throw InvalidArgument(fmt::format("--init reads a .cu, .cuh, .cl or .opencl file, and not '{}'",
                                      source.string()));
  const SourceText code(
      read_source(source, *language, CompilerOptions({}, {}, language == Language::cuda)).all_text);
  const Declarations& declarations = code.declarations();
  std::vector<std::string> names;
  for (const KernelDefinition& definition : declarations.kernels) names.push_back(definition.name);
  const auto chosen = std::ranges::find_if(
      names, [&](const std::string& name) { return !kernel || device::is_name_of(*kernel, name); });
  if (chosen == names.end())
    throw InvalidArgument(names.empty()
                              ? fmt::format("{} defines no kernel", source.string())
                              : fmt::format("{} has no kernel '{}'; it has {}", source.string(),
                                            *kernel, fmt::join(names, ", ")));
  std::string text =
      "# A first spec. Fill in each TODO, and then give this file to `kerngauge kernel`.\n";
  if (names.size() > 1 && !kernel)
    text += fmt::format("# --kernel NAME chooses among {}.\n", fmt::join(names, ", "));
  const std::filesystem::path path =
      source.is_absolute() ? source
                           : std::filesystem::proximate(source, folder.empty() ? "." : folder);
  return text + SpecWriter(declarations,
                           declarations.kernels[static_cast<std::size_t>(chosen - names.begin())],
                           language == Language::cuda)
                    .text(path.string());
}

}  // namespace kerngauge::suites::kernel
