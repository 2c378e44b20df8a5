#include "device/cuda/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cctype>
#include <map>
#include <sstream>

#include "system/text.hpp"

namespace kerngauge::device::cuda {
namespace {

/// As in ".param .f32 name" or ".param .align 2 .b8 name[2]". The b types say nothing of their use.
Parameter parameter_in(const std::string& text) {
  char letter = 'b';
  unsigned bytes = 0;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word.size() > 2 && word[0] == '.' &&
        std::isdigit(static_cast<unsigned char>(word[2])) != 0) {
      letter = word[1];
      bytes = static_cast<unsigned>(std::stoul(word.substr(2)) / 8);
    }
    if (const auto open = word.find('['); open != std::string::npos)
      bytes *= static_cast<unsigned>(std::stoul(word.substr(open + 1)));
  }
  const std::optional<bool> is_float = letter == 'b' ? std::nullopt : std::optional(letter == 'f');
  if (bytes == 8 && letter != 'f')
    return {Parameter::Kind::value_or_pointer, "a pointer or a value of 8 bytes", 8, is_float};
  const char* noun = !is_float ? "a value" : *is_float ? "a float" : "an integer";
  return {Parameter::Kind::value, fmt::format("{} of {} bytes", noun, bytes), bytes, is_float};
}

/// The parameter types in "void kg_signature<void (int, P<2, 3>*)>()", read from its end.
std::vector<std::string> types_in(std::string_view signature) {
  std::vector<std::string> types;
  std::size_t end = signature.rfind(")>()");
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
  }
}

}  // namespace

std::string declaration_in(std::string_view ptx, const std::string& entry,
                           const std::string& signature) {
  const std::size_t start = ptx.find(fmt::format(".entry {}(", entry));
  if (start == std::string_view::npos) throw CompileError(entry + " is not a __global__ function");
  const std::size_t name = start + std::string_view(".entry ").size();
  std::string line(ptx.substr(name, ptx.find(')', name) + 1 - name));
  std::ranges::replace(line, '\n', ' ');
  return line + signature;
}

std::vector<Parameter> parameters_in(const std::string& declaration) {
  std::vector<Parameter> parameters;
  const std::size_t start = declaration.find('(') + 1;
  const std::size_t end = declaration.find(')');
  std::istringstream list(declaration.substr(start, end - start));
  for (std::string text; std::getline(list, text, ',');) {
    if (text.find(".param") != std::string::npos) parameters.push_back(parameter_in(text));
  }
  const std::vector<std::string> types = types_in(boost::core::demangle(&declaration[end + 1]));
  for (std::size_t i = 0; types.size() == parameters.size() && i < types.size(); ++i)
    describe_by_type(types[i], parameters[i]);
  return parameters;
}

}  // namespace kerngauge::device::cuda
