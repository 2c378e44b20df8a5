#include "device/opencl/parameters.hpp"

#include <algorithm>

#include "device/opencl/probe.cl.hpp"

namespace kerngauge::device::opencl {
namespace {

using Kind = Parameter::Kind;

/// In the order of probe.cl. The first three are floats.
constexpr std::array<std::pair<std::string_view, unsigned>, 7> scalars{
    {{"half", 2}, {"float", 4}, {"double", 8}, {"char", 1}, {"short", 2}, {"int", 4}, {"long", 8}}};

void describe_as(std::size_t scalar, Parameter& parameter) {
  parameter.bytes = scalars[scalar].second;
  parameter.is_float = scalar < 3;
}

/// False if the name is not one of OpenCL's own. A pointer to vectors counts as one to their lanes.
bool describe_by_name(std::string name, Parameter& parameter) {
  if (parameter.kind == Kind::pointer && !name.ends_with('*')) return false;
  name.erase(name.find_last_not_of(parameter.kind == Kind::value ? " " : "*0123456789 ") + 1);
  const auto* const scalar = std::ranges::find_if(scalars, [&](const auto& known) {
    return name == known.first || (name.starts_with('u') && name.substr(1) == known.first);
  });
  if (scalar == scalars.end()) return false;
  describe_as(static_cast<std::size_t>(scalar - scalars.begin()), parameter);
  return true;
}

Kind kind_of(const cl::Kernel& kernel, cl_uint i) {
  if (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i) == "sampler_t") return Kind::sampler;
  if (kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(i) != CL_KERNEL_ARG_ACCESS_NONE)
    return Kind::image;
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i);
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) return Kind::value;
  return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Kind::local_pointer : Kind::pointer;
}

void describe_by_probe(const cl::Program& program, cl_uint i, Parameter& parameter) {
  const auto answer = [&](const char* probe) {
    return cl::Kernel(program, fmt::format("kg_probe_{}{}", i, probe).c_str())
        .getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(
            program.getInfo<CL_PROGRAM_DEVICES>().at(0));
  };
  const auto [low, code, unused] = answer("");
  if (code >= 2 && code - 2 < scalars.size()) {
    describe_as(code - 2, parameter);
    parameter.description +=
        fmt::format(", which {} {}", parameter.kind == Kind::value ? "is" : "points to",
                    scalars[code - 2].first);
  } else if (parameter.kind == Kind::value && low != 0) {
    parameter.bytes = low - 1 + 64 * (answer("_high")[0] - 1);
    parameter.description += fmt::format(", of {} bytes", *parameter.bytes);
  }
}

}  // namespace

std::vector<Parameter> parameters_of(const cl::Kernel& kernel, const Rebuild& rebuild) {
  std::vector<Parameter> parameters;
  std::vector<cl_uint> unknown;
  std::string probes(embedded::device_opencl_probe.text);
  for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
    const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i);
    Parameter& parameter = parameters.emplace_back(Parameter{
        kind_of(kernel, i), fmt::format("{} {}", type, kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i))});
    if (parameter.kind == Kind::image) {
      parameter.image_type = type.substr(type.rfind(' ') + 1);
      parameter.is_written =
          kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(i) != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    }
    const bool has_type = parameter.kind == Kind::value || parameter.kind == Kind::pointer;
    if (!has_type || describe_by_name(type, parameter)) continue;
    unknown.push_back(i);
    probes += fmt::format("KG_PROBE_{}(kg_probe_{}, {})\n",
                          parameter.kind == Kind::value ? "VALUE" : "POINTER", i, type);
  }
  if (const auto program = unknown.empty() ? std::nullopt : rebuild(probes)) {
    for (const cl_uint i : unknown) describe_by_probe(*program, i, parameters[i]);
  }
  return parameters;
}

}  // namespace kerngauge::device::opencl
