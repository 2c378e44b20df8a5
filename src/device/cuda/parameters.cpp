#include "device/cuda/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <map>

#include "system/text.hpp"

namespace kerngauge::device::cuda {
namespace {

/// The parameter types in "void kg_signature<void (int, P<2, 3>*)>()" or in "f(int, float*)", read
/// from the end.
std::vector<std::string> types_in(std::string_view signature) {
  std::vector<std::string> types;
  std::size_t end = signature.rfind(signature.ends_with(")>()") ? ")>()" : ")");
  for (std::size_t at = end, depth = 0; end != std::string_view::npos && at-- > 0;) {
    const char c = signature[at];
    if (depth == 0 && (c == ',' || c == '(')) {
      types.insert(types.begin(),
                   system::trimmed(std::string(signature.substr(at + 1, end - at - 1))));
      end = c == ',' ? at : std::string_view::npos;
    }
    depth += c == ')' || c == '>' ? 1 : 0;
    depth -= c == '(' || c == '<' ? 1 : 0;
  }
  return types;
}

/// Vectors such as float4 stay unknown, since kernels use them to carry data of any type.
void describe_by_type(const std::string& type, Parameter& parameter) {
  static const std::map<std::string, unsigned> floats{{"__half", 2}, {"float", 4}, {"double", 8}};
  static const std::array integers{"bool", "char", "signed", "short", "int", "long", "unsigned"};
  const std::string word = type.substr(0, type.find_first_of(" *"));
  const bool is_float = floats.contains(word);
  if (type.ends_with('*') || type.ends_with(']')) {
    parameter = {Parameter::Kind::pointer, type};
    if (is_float && std::ranges::count(type, '*') == 1) {
      parameter.bytes = floats.at(word);
      parameter.is_float = true;
    }
  } else if (!type.ends_with('&') && (is_float || std::ranges::count(integers, word) != 0)) {
    parameter = {Parameter::Kind::value, fmt::format("{}, of {} bytes", type, *parameter.bytes),
                 parameter.bytes, is_float};
  } else if (!type.ends_with('&')) {
    parameter.description = fmt::format("{}, of {} bytes", type, *parameter.bytes);
  }
  static const std::map<std::string, std::string> short_floats{
      {"__nv_bfloat16", "bf16"}, {"__nv_fp8_e4m3", "e4m3"}, {"__nv_fp8_e5m2", "e5m2"}};
  if (short_floats.contains(word)) parameter.short_float = short_floats.at(word);
}

}  // namespace

Parameter parameter_of_size(unsigned bytes, std::optional<bool> is_float) {
  if (bytes == 8 && is_float != true)
    return {Parameter::Kind::value_or_pointer, "a pointer or a value of 8 bytes", 8, is_float};
  const char* noun = !is_float ? "a value" : *is_float ? "a float" : "an integer";
  return {Parameter::Kind::value, fmt::format("{} of {} bytes", noun, bytes), bytes, is_float};
}

void describe_by_types(const std::string& signature, std::vector<Parameter>& parameters) {
  const std::vector<std::string> types = types_in(boost::core::demangle(signature.c_str()));
  for (std::size_t i = 0; types.size() == parameters.size() && i < types.size(); ++i)
    describe_by_type(types[i], parameters[i]);
}

}  // namespace kerngauge::device::cuda
