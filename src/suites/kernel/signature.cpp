#include "suites/kernel/signature.hpp"

#include <fmt/format.h>

namespace kerngauge::suites::kernel {
namespace {

using Kind = device::Parameter::Kind;

bool suits(const device::Parameter& parameter, const Argument& argument, const Element& type) {
  const bool is_array = argument.count.has_value();
  if (parameter.kind == Kind::image_or_sampler) return false;
  if (parameter.kind == Kind::value_or_pointer && is_array) return true;
  // This is how a spec gives a null pointer.
  if (parameter.kind == Kind::pointer && !is_array)
    return type.bytes == 8 && !type.is_float() && argument.value->integer == 0;
  if (parameter.kind != Kind::pointer && is_array) return false;
  // Kernels see any array as bytes or as words of another size on purpose, but not floats as other
  // floats.
  if (is_array && (parameter.is_float != true || !type.is_float()))
    return parameter.is_float != true || type.bytes < 4;
  // Neither language has a type of its own for the short floats but f16.
  const bool is_native_float = type.is_float() && type.bytes > 1 && type != measure::bf16;
  return parameter.bytes.value_or(type.bytes) == type.bytes &&
         parameter.is_float.value_or(is_native_float) == is_native_float;
}

}  // namespace

void check_signature(const Spec& spec, const Call& call,
                     const std::vector<device::Parameter>& parameters) {
  std::vector<device::Parameter> taken = parameters;
  const std::size_t locals = std::erase_if(
      taken, [](const auto& parameter) { return parameter.kind == Kind::local_pointer; });
  const bool has_pool = spec.source->language != device::Language::opencl && locals == 0;
  if (!has_pool && locals != call.shared.size())
    call.place.refuse(fmt::format("{} has {} __local parameters, and 'shared' gives {} sizes",
                                  call.kernel, locals, call.shared.size()));
  if (taken.size() != spec.arguments.size())
    call.place.refuse(fmt::format("{} takes {} arguments, and the spec has {}", call.kernel,
                                  taken.size(), spec.arguments.size()));
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    const Element& type = &call == &spec.call ? argument.type : argument.reference_type;
    if (suits(taken[i], argument, type)) continue;
    argument.place.refuse(fmt::format("'{}' is {} {}, and argument {} of {} is {}", argument.name,
                                      argument.count ? "an array of" : "one", type.name, i + 1,
                                      call.kernel, taken[i].description));
  }
}

}  // namespace kerngauge::suites::kernel
