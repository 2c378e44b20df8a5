#include "suites/kernel/read_steps.hpp"

#include "suites/kernel/files.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

using device::CudaCompiler;
using device::Language;

constexpr std::size_t most_steps = 256;

/// What a step takes over from the tables around it, unless it has the key itself.
struct Inherited {
  const toml::node* source = nullptr;
  std::optional<Language> dialect;
  CudaCompiler compiler = CudaCompiler::either;
  std::vector<std::string> options;
};

bool declares_texture_references(const std::string& text) {
  return text.find("texture<") != std::string::npos || text.find("texture <") != std::string::npos;
}

class StepReader {
 public:
  StepReader(Placeholders& placeholders, SourceCache& cache, Spec& spec)
      : placeholders_(placeholders), cache_(cache), spec_(spec) {}

  Inherited within(const TomlTable& table, Inherited outer) {
    if (const toml::node* source = table.find("source")) {
      outer.source = source;
      outer.dialect.reset();
    }
    if (table.find("dialect") != nullptr)
      outer.dialect = table.choice("dialect", {"opencl", "cuda", "shared"}, Language::opencl);
    outer.compiler = table.choice("compiler", {"auto", "nvrtc", "nvcc"}, outer.compiler);
    if (const toml::node* options = table.find("options")) {
      outer.options.clear();
      for (const toml::node* item : items_of(*options))
        outer.options.push_back(placeholders_.in_code(*item));
      std::erase(outer.options, "");  // An axis may have no option as one of its values.
    }
    return outer;
  }

  /// A table is one step, or it has a list of them.
  std::vector<Step> steps_in(const TomlTable& table, const Inherited& inherited) {
    const toml::node* list = table.find("step");
    if (list == nullptr) return {step_in(table, inherited)};
    for (const char* key : {"kernel", "global", "local", "shared", "args"})
      table.exclude("step", key);
    return listed_in(*list, inherited);
  }

  std::vector<Step> listed_in(const toml::node& list, const Inherited& inherited) {
    const std::vector<const toml::node*> items = items_of(list);
    if (items.empty() || items.size() > most_steps)
      place_of(list).refuse(fmt::format("there must be 1 to {} steps", most_steps));
    std::vector<Step> steps;
    for (const toml::node* item : items) {
      const TomlTable table(*item, {"kernel", "global", "local", "shared", "args", "source",
                                    "dialect", "compiler", "options"});
      steps.push_back(step_in(table, within(table, inherited)));
    }
    return steps;
  }

 private:
  Step step_in(const TomlTable& table, const Inherited& inherited) {
    const toml::node& kernel = table.required("kernel");
    Step step{system::trimmed(placeholders_.in_code(kernel)), place_of(kernel),
              formulas_in(table.required("global")), formulas_in(table.required("local"))};
    if (step.global.empty() || step.global.size() > 3)
      place_of(table.required("global")).refuse("'global' takes one to three sizes");
    if (step.local.size() != step.global.size())
      place_of(table.required("local")).refuse("'local' takes as many sizes as 'global'");
    if (const toml::node* shared = table.find("shared")) step.shared = formulas_in(*shared);
    const toml::node* names = table.find("args");
    step.arguments = names != nullptr ? arguments_named_in(*names) : usual_arguments();
    read_code(inherited.source != nullptr ? *inherited.source : table.required("source"), inherited,
              step);
    return step;
  }

  [[nodiscard]] std::vector<std::size_t> arguments_named_in(const toml::node& list) const {
    std::vector<std::size_t> places;
    for (const toml::node* item : items_of(list)) {
      places.push_back(spec_.index_of(text_of(*item)));
      if (places.back() == spec_.arguments.size())
        place_of(*item).refuse(fmt::format("no [[arg]] is named '{}'", text_of(*item)));
    }
    return places;
  }

  /// All that do not reach the kernel in another way.
  [[nodiscard]] std::vector<std::size_t> usual_arguments() const {
    Names in_structs;
    for (const Argument& argument : spec_.arguments) {
      for (const Pointer& pointer : argument.pointers()) in_structs.insert(pointer.array);
    }
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
      if (!spec_.arguments[i].symbol && !in_structs.contains(spec_.arguments[i].name))
        places.push_back(i);
    }
    return places;
  }

  void read_code(const toml::node& node, const Inherited& inherited, Step& step) {
    const std::filesystem::path folder = spec_.path.parent_path();
    const std::filesystem::path path = path_in(text_of(node), folder);
    const std::optional<Language> language =
        inherited.dialect ? inherited.dialect : language_by_suffix(path);
    if (!language)
      place_of(node).refuse(
          "the source must be a .cl, .opencl, .cu, .cuh, .ptx or .cubin file; for any other, give "
          "dialect = \"cuda\" or \"opencl\"");
    const CompilerOptions options(inherited.options, folder, *language == Language::cuda);
    step.options = options.options;
    std::vector<std::string> key = options.options;
    key.push_back(fmt::format("{} {} {}", static_cast<int>(*language),
                              static_cast<int>(inherited.compiler), path.string()));
    if (!cache_.contains(key)) {
      try {
        TracedSource traced = read_source(path, *language, options);
        traced.source.compiler = inherited.compiler;
        cache_[key] = {std::make_shared<device::Source>(std::move(traced.source)),
                       std::make_shared<SourceText>(std::move(traced.all_text)),
                       std::move(traced.files)};
      } catch (const InvalidArgument& cause) {
        place_of(node).refuse(cause.what());
      }
    }
    const ReadSource& read = cache_[key];
    step.source = read.source;
    step.text = read.text;
    if (met_.insert(&read).second)
      spec_.files.insert(spec_.files.end(), read.files.begin(), read.files.end());
    step.has_texture_references = *language == Language::cuda &&
                                  std::ranges::any_of(spec_.arguments,
                                                      [](const Argument& argument) {
                                                        return argument.symbol &&
                                                               argument.array() != nullptr &&
                                                               argument.array()->image;
                                                      }) &&
                                  declares_texture_references(read.text->all());
  }

  Placeholders& placeholders_;
  SourceCache& cache_;
  Spec& spec_;
  std::set<const ReadSource*> met_;
};

PythonFunction python_function_in(const toml::node& node, const Spec& spec) {
  const std::string text = text_of(node);
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos || colon + 1 == text.size())
    place_of(node).refuse("name a file and a function in it, as in python = \"ref.py:answer\"");
  return {path_in(system::trimmed(text.substr(0, colon)), spec.path.parent_path()),
          system::trimmed(text.substr(colon + 1)), place_of(node)};
}

void read_reference(const toml::node& node, StepReader& reader, const Inherited& inherited,
                    Spec& spec) {
  if (node.is_array()) {
    spec.reference = reader.listed_in(node, inherited);
    return;
  }
  const TomlTable table(node, {"kernel", "global", "local", "shared", "args", "step", "source",
                               "dialect", "compiler", "options", "python"});
  if (table.find("python") == nullptr) {
    spec.reference = reader.steps_in(table, reader.within(table, inherited));
    return;
  }
  spec.python = python_function_in(TomlTable(node, {"python"}).required("python"), spec);
  spec.files.push_back(spec.python->file);
}

void require_one_api(const Spec& spec) {
  const Step* of_opencl = nullptr;
  const Step* of_cuda = nullptr;
  for (const Step* step : spec.all_steps()) {
    if (step->source->language == Language::shared_dialect) continue;
    (step->source->language == Language::opencl ? of_opencl : of_cuda) = step;
    if (of_opencl != nullptr && of_cuda != nullptr)
      step->place.refuse(
          fmt::format("{} is for OpenCL and {} is for CUDA, and a job runs on one device",
                      of_opencl->source->path.string(), of_cuda->source->path.string()));
  }
}

void require_outputs_passed(const Spec& spec) {
  for (const Argument& argument : spec.arguments) {
    const Array* array = argument.array();
    if (array == nullptr || !array->is_output) continue;
    if (!spec.passes(argument, spec.steps))
      argument.place.refuse(
          fmt::format("'{}' is an output, and no 'args' gives it to the kernel", argument.name));
    if (array->reference_type != array->type && !spec.passes(argument, spec.reference))
      argument.place.refuse("'reference_type' is for an output that a reference kernel writes");
  }
}

}  // namespace

void read_steps(const TomlTable& root, Placeholders& placeholders, SourceCache& cache, Spec& spec) {
  StepReader reader(placeholders, cache, spec);
  const Inherited inherited = reader.within(root, {});
  spec.steps = reader.steps_in(root, inherited);
  if (const toml::node* reference = root.find("reference"))
    read_reference(*reference, reader, inherited, spec);
  require_one_api(spec);
  require_outputs_passed(spec);
}

void require_kernels(const Spec& spec) {
  for (const Step* step : spec.all_steps()) {
    const std::string& text = step->text->all();
    std::string name = system::trimmed(step->kernel.substr(0, step->kernel.find('<')));
    name.erase(0, name.rfind(':') + 1);
    const bool made_up = name.starts_with("_Z") || !step->source->is_traced ||
                         text.find("##") != std::string::npos ||
                         std::ranges::any_of(step->options, [&](const auto& option) {
                           return option.find(name) != std::string::npos;
                         });
    if (name.empty() || (!made_up && text.find(name) == std::string::npos &&
                         std::ranges::count(spec.axes, name, &Axis::name) == 0))
      step->place.refuse(fmt::format("{} has no kernel '{}'", step->source->path.string(), name));
  }
}

}  // namespace kerngauge::suites::kernel
