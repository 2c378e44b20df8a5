#include "device/cuda/ptx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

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

}  // namespace

std::string declaration_in(std::string_view ptx, const std::string& entry) {
  const std::size_t start = ptx.find(fmt::format(".entry {}(", entry));
  if (start == std::string_view::npos) throw CompileError(entry + " is not a __global__ function");
  const std::size_t name = start + std::string_view(".entry ").size();
  std::string line(ptx.substr(name, ptx.find(')', name) + 1 - name));
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::vector<Parameter> parameters_in(const std::string& declaration) {
  std::vector<Parameter> parameters;
  std::istringstream list(declaration.substr(declaration.find('(') + 1));
  for (std::string text; std::getline(list, text, ',');) {
    if (text.find(".param") != std::string::npos) parameters.push_back(parameter_in(text));
  }
  return parameters;
}

}  // namespace kerngauge::device::cuda
