#include "device/own_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace kerngauge::device {

std::string first_errors_in(const std::string& log) {
  constexpr std::size_t most_lines = 12;
  constexpr std::size_t longest_line = 400;
  std::vector<std::string> lines;
  std::istringstream text(log.c_str());
  for (std::string line; std::getline(text, line);) {
    if (line.find_first_not_of(" \t\r") != std::string::npos) lines.push_back(line);
  }
  const auto error = std::ranges::find_if(lines, [](const std::string& line) {
    return std::ranges::any_of(std::array{"error:", "error #", "error  ", "fatal  "},
                               [&](const char* mark) { return line.find(mark) != line.npos; });
  });
  if (error != lines.end()) lines.erase(lines.begin(), error);
  std::string shown;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
    shown += fmt::format("{}{:.{}}", i == 0 ? "" : "\n", lines[i], longest_line);
  if (lines.size() > most_lines)
    shown += fmt::format("\n(and {} more lines)", lines.size() - most_lines);
  return shown;
}

void require_shared_fits(const std::string& log) {
  if (log.find("uses too much shared data") != std::string::npos)
    throw Unsupported(first_errors_in(log));
}

bool is_name_of(std::string_view name, std::string_view whole) {
  return whole == name ||
         (whole.ends_with(name) && whole.substr(0, whole.size() - name.size()).ends_with("::"));
}

const Variable* Interface::variable(const std::string& name) const {
  auto found = std::ranges::find(variables, name, &Variable::name);
  if (found == variables.end())
    found = std::ranges::find_if(variables,
                                 [&](const Variable& one) { return is_name_of(name, one.name); });
  return found == variables.end() ? nullptr : &*found;
}

}  // namespace kerngauge::device
