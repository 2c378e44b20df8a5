#include "suites/kernel/signature.hpp"

#include <fmt/format.h>

#include "suites/kernel/declared_layout.hpp"
#include "suites/kernel/type_names.hpp"

namespace kerngauge::suites::kernel {
namespace {

using device::Parameter;
using Kind = Parameter::Kind;

bool is_same_number(const Parameter& parameter, const Element& type) {
  if (!parameter.short_float.empty() && type.is_float()) return parameter.short_float == type.name;
  // Neither language has a type of its own for the short floats but f16.
  const bool is_native_float = type.is_float() && type.bytes > 1 && type != measure::bf16;
  return parameter.bytes.value_or(type.bytes) == type.bytes &&
         parameter.is_float.value_or(is_native_float) == is_native_float;
}

bool takes(const Parameter& parameter, const Scalar& scalar) {
  // This is how a spec gives a null pointer.
  if (parameter.kind == Kind::pointer)
    return scalar.type.bytes == 8 && !scalar.type.is_float() && scalar.value.integer == 0;
  return parameter.kind != Kind::image && is_same_number(parameter, scalar.type);
}

bool takes(const Parameter& parameter, const Struct& members) {
  const bool is_value = parameter.kind == Kind::value || parameter.kind == Kind::value_or_pointer;
  const bool is_one_number = parameter.kind == Kind::value && parameter.is_float.has_value();
  return is_value && parameter.bytes.value_or(members.bytes) == members.bytes &&
         (!is_one_number ||
          (members.scalars.size() == 1 && is_same_number(parameter, members.scalars[0].type)));
}

std::string image_type_of(const device::ImageForm& form) {
  return fmt::format("image{}d{}_t", form.sides.size(), form.is_buffer ? "_buffer" : "");
}

bool takes(const Parameter& parameter, const Array& array, const Element& type, bool has_handles) {
  if (parameter.kind == Kind::value_or_pointer) return true;
  if (parameter.kind == Kind::image)
    return array.image && parameter.image_type == image_type_of(*array.image) &&
           !(parameter.is_written && array.is_input());
  if (parameter.kind != Kind::pointer)
    return array.image && has_handles && parameter.bytes == 8 && parameter.is_float == false;
  // Kernels see any array as bytes or as words of another size on purpose, but not floats as other
  // floats.
  if (parameter.is_float != true && parameter.short_float.empty()) return true;
  return type.is_float() ? is_same_number(parameter, type) : type.bytes < 4;
}

Element type_for(const Array& array, const Launch& launch) {
  return launch.program.is_reference ? array.reference_type : array.type;
}

std::string description_of(const Argument& argument, const Launch& launch) {
  if (const auto* members = std::get_if<Struct>(&argument.kind))
    return fmt::format("a struct of {} bytes", members->bytes);
  const Array* array = argument.array();
  if (array == nullptr) return fmt::format("one {}", argument.scalars()[0].type.name);
  const std::string_view type = Type{type_for(*array, launch), array->is_complex}.name();
  if (!array->image) return fmt::format("an array of {}", type);
  return fmt::format("an {}{} of {}", array->is_input() ? "input " : "",
                     image_type_of(*array->image), type);
}

/// The floats and the pointers must lie where the source has them. Integers may be split or joined.
void check_fields(const Argument& argument, const std::optional<Struct>& declared) {
  if (!declared) return;
  if (argument.array() != nullptr) {
    if (declared->pointers.empty() && !argument.array()->image)
      argument.place.refuse(fmt::format(
          "'{}' is an array, and the kernel takes a struct with no pointer", argument.name));
    return;
  }
  const auto wide_floats_in = [](std::span<const Scalar> scalars) {
    std::map<std::uint64_t, std::string_view> types;
    for (const Scalar& scalar : scalars) {
      if (scalar.type.is_float() && scalar.type.bytes >= 4) types[scalar.offset] = scalar.type.name;
    }
    return types;
  };
  auto given = wide_floats_in(argument.scalars());
  for (const Pointer& pointer : argument.pointers()) {
    if (std::ranges::count(declared->pointers, pointer.offset, &Pointer::offset) == 0)
      given[pointer.offset] = "a pointer";
  }
  const auto wanted = wide_floats_in(declared->scalars);
  const auto [ours, theirs] = std::ranges::mismatch(given, wanted);
  if (ours == given.end() && theirs == wanted.end()) return;
  if (theirs == wanted.end() || (ours != given.end() && ours->first < theirs->first))
    argument.place.refuse(fmt::format("'{}' has {} at byte {}, and the source's struct does not",
                                      argument.name, ours->second, ours->first));
  argument.place.refuse(fmt::format("the source's struct has {} at byte {}, and '{}' does not",
                                    theirs->second, theirs->first, argument.name));
}

bool takes(const Parameter& parameter, const Argument& argument, const Launch& launch) {
  if (const Array* array = argument.array())
    return takes(parameter, *array, type_for(*array, launch),
                 launch.step->source->language != device::Language::opencl);
  const auto* members = std::get_if<Struct>(&argument.kind);
  return members != nullptr ? takes(parameter, *members) : takes(parameter, argument.scalars()[0]);
}

void check_parameters(const Spec& spec, const Launch& launch, const device::Interface& interface) {
  const Step& step = *launch.step;
  const auto locals = static_cast<std::size_t>(
      std::ranges::count(interface.parameters, Kind::local_pointer, &Parameter::kind));
  const bool is_opencl = step.source->language == device::Language::opencl;
  if ((is_opencl || locals != 0) && locals != step.shared.size())
    step.place.refuse(fmt::format("{} has {} __local parameters, and 'shared' gives {} sizes",
                                  step.kernel, locals, step.shared.size()));
  const std::vector<Parameter> parameters = argument_parameters(interface);
  if (parameters.size() != step.arguments.size())
    step.place.refuse(fmt::format("{} takes {} arguments, and the spec gives it {}", step.kernel,
                                  parameters.size(), step.arguments.size()));
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const Argument& argument = spec.arguments[step.arguments[i]];
    if (takes(parameter, argument, launch)) {
      if (parameter.kind != Kind::pointer && parameter.bytes && !parameter.is_float.has_value())
        check_fields(argument, layout_of_parameter(step, i, *parameter.bytes));
      continue;
    }
    argument.place.refuse(fmt::format("'{}' is {}, and argument {} of {} is {}{}", argument.name,
                                      description_of(argument, launch), i + 1, step.kernel,
                                      parameter.is_written ? "a written " : "",
                                      parameter.description));
  }
}

/// An array may fill only the start of its variable, which is often declared for the largest case.
void check_variable(const Argument& argument, const Instance& instance, const Launch& launch,
                    const device::Variable& variable) {
  const Array* array = argument.array();
  const auto* scalar = std::get_if<Scalar>(&argument.kind);
  bool fits = variable.bytes == instance.value.size();
  std::string description = description_of(argument, launch);
  if (scalar != nullptr) {
    fits = is_same_number(
        {.bytes = static_cast<unsigned>(variable.bytes), .is_float = variable.is_float},
        scalar->type);
  } else if (array != nullptr && array->image) {
    fits = variable.bytes == 8 && variable.is_float != true;
  } else if (array != nullptr) {
    const Element type = type_for(*array, launch);
    fits = instance.count * type.bytes <= variable.bytes &&
           variable.alignment.value_or(type.bytes) >= type.bytes;
    description += fmt::format(" in {} bytes", instance.count * type.bytes);
  }
  if (fits && std::holds_alternative<Struct>(argument.kind))
    check_fields(argument, layout_of_constant(*launch.step, variable.name, variable.bytes));
  if (fits) return;
  argument.place.refuse(
      fmt::format("'{}' is {}, and the variable {} is {} of {} bytes{}", argument.name, description,
                  variable.name,
                  !variable.is_float   ? "one"
                  : *variable.is_float ? "a float"
                                       : "an integer",
                  variable.bytes,
                  variable.alignment ? fmt::format(", aligned to {}", *variable.alignment) : ""));
}

/// Gives whether any of the launches has the variable or takes the argument.
bool check_symbol(const Configuration& configuration, std::size_t index,
                  std::span<const Launch> launches, const InterfaceOf& interface_of) {
  const Argument& argument = configuration.spec->arguments[index];
  bool is_reached = false;
  for (const Launch& launch : launches) {
    const device::Variable* variable = interface_of(launch).variable(*argument.symbol);
    if (variable != nullptr)
      check_variable(argument, configuration.arguments[index], launch, *variable);
    is_reached |= variable != nullptr || std::ranges::count(launch.step->arguments, index) != 0;
  }
  return is_reached;
}

void check_symbols(const Configuration& configuration, const InterfaceOf& interface_of) {
  const Spec& spec = *configuration.spec;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (!argument.symbol) continue;
    if (spec.steps[0].source->language == device::Language::opencl)
      argument.place.refuse(
          "OpenCL cannot fill a variable from the host; pass a __constant pointer");
    const bool by_kernel = check_symbol(configuration, i, configuration.launches, interface_of);
    const bool by_reference = check_symbol(configuration, i, configuration.reference, interface_of);
    const bool is_output = argument.array() != nullptr && argument.array()->is_output;
    if (is_output ? by_kernel && (by_reference || spec.reference.empty())
                  : by_kernel || by_reference)
      continue;
    argument.place.refuse(fmt::format(
        "{} has no __constant__ or __device__ variable {}",
        (by_kernel ? spec.reference : spec.steps)[0].source->path.string(), *argument.symbol));
  }
}

}  // namespace

std::vector<Parameter> argument_parameters(const device::Interface& interface) {
  std::vector<Parameter> parameters = interface.parameters;
  std::erase_if(parameters, [](const Parameter& parameter) {
    return parameter.kind == Kind::local_pointer || parameter.kind == Kind::sampler;
  });
  return parameters;
}

std::vector<std::string> check_signatures(const Configuration& configuration,
                                          const InterfaceOf& interface_of) {
  const Spec& spec = *configuration.spec;
  Names blanks;
  for (const auto* launches : {&configuration.launches, &configuration.reference}) {
    for (const Launch& launch : *launches) {
      const device::Interface& interface = interface_of(launch);
      check_parameters(spec, launch, interface);
      for (const device::Variable& variable : interface.variables) {
        const auto fills_it = [&](const std::string& symbol) {
          return interface.variable(symbol) == &variable;
        };
        if (variable.is_blank_constant && std::ranges::none_of(launch.program.variables, fills_it))
          blanks.insert(variable.name);
      }
    }
  }
  check_symbols(configuration, interface_of);
  std::vector<std::string> warnings;
  for (const std::string& name : blanks)
    warnings.push_back(
        fmt::format("the kernel reads the constant {}, which nothing fills, so it is all zeros; "
                    "add an [[arg]] with symbol = true",
                    name));
  return warnings;
}

}  // namespace kerngauge::suites::kernel
