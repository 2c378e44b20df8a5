#include "suites/kernel/declared_layout.hpp"

#include <algorithm>

#include "suites/kernel/type_names.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr unsigned deepest_declared_struct = 16;

std::optional<Struct> layout_of(const Declared& declared, const Step& step, unsigned depth);

std::optional<Struct> layout_of_one(const Declared& declared, const Step& step, unsigned depth) {
  const Declarations& source = step.text->declarations();
  if (declared.is_pointer) return Struct{.pointers = {{declared.name}}, .bytes = 8, .alignment = 8};
  if (declared.is_doubtful || source.doubtful.contains(declared.type)) return std::nullopt;
  Struct whole;
  if (const auto definition = source.structs.find(declared.type);
      definition != source.structs.end()) {
    for (const Declared& member : definition->second.members) {
      std::optional<Struct> layout = layout_of(member, step, depth + 1);
      if (!layout || whole.bytes > most_struct_bytes) return std::nullopt;
      whole.append(std::move(*layout));
    }
    whole.finish(std::min(definition->second.alignment, most_struct_bytes));
  } else if (const auto lanes =
                 lanes_named(declared.type, step.source->language != device::Language::opencl)) {
    for (unsigned i = 0; i < lanes->count * (lanes->type.is_complex ? 2 : 1); ++i)
      whole.append(Struct::of({declared.name, lanes->type.element}));
    whole.finish(lanes->alignment);
  }
  return whole.bytes == 0 ? std::nullopt : std::optional(std::move(whole));
}

std::optional<Struct> layout_of(const Declared& declared, const Step& step, unsigned depth) {
  const std::uint64_t count = step.text->declarations().count_of(declared);
  const std::optional<Struct> one =
      depth < deepest_declared_struct ? layout_of_one(declared, step, depth) : std::nullopt;
  if (!one || count == 0 || count * one->bytes > most_struct_bytes) return std::nullopt;
  Struct all;
  for (std::uint64_t i = 0; i < count; ++i) all.append(*one);
  return all;
}

std::optional<Struct> layout_in_bytes(const Declared& declared, const Step& step,
                                      std::uint64_t bytes) {
  std::optional<Struct> layout = declared.is_pointer ? std::nullopt : layout_of(declared, step, 0);
  return layout && layout->bytes == bytes ? layout : std::nullopt;
}

}  // namespace

std::optional<Struct> layout_of_parameter(const Step& step, std::size_t place,
                                          std::uint64_t bytes) {
  if (is_compiled(step.source->language)) return std::nullopt;
  const std::vector<KernelDefinition>& kernels = step.text->declarations().kernels;
  const auto is_it = [&](const KernelDefinition& kernel) {
    return device::is_name_of(step.kernel.substr(0, step.kernel.find('<')), kernel.name);
  };
  if (std::ranges::count_if(kernels, is_it) != 1) return std::nullopt;
  const KernelDefinition& kernel = *std::ranges::find_if(kernels, is_it);
  std::vector<Declared> parameters = kernel.parameters;
  std::erase_if(parameters,
                [](const Declared& one) { return one.is_local || one.type == "sampler_t"; });
  if (parameters.size() != step.arguments.size() || !parameters[place].length.empty() ||
      std::ranges::count(kernel.template_parameters, parameters[place].type, &Declared::name) != 0)
    return std::nullopt;
  return layout_in_bytes(parameters[place], step, bytes);
}

std::optional<Struct> layout_of_constant(const Step& step, const std::string& name,
                                         std::uint64_t bytes) {
  if (is_compiled(step.source->language)) return std::nullopt;
  const std::vector<Declared>& constants = step.text->declarations().constants;
  if (std::ranges::count(constants, name, &Declared::name) != 1) return std::nullopt;
  return layout_in_bytes(*std::ranges::find(constants, name, &Declared::name), step, bytes);
}

}  // namespace kerngauge::suites::kernel
