#include "report/terminal.hpp"

#include <fmt/color.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace kerngauge::report {

std::string printable(std::string text) {
  const auto steers = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; };
  std::ranges::replace_if(text, steers, ' ');
  return text;
}

std::string wrapped(const std::string& lead, const std::string& text) {
  const std::size_t room = table_width - lead.size();
  std::string all;
  const auto add_line = [&](std::string_view line) {
    all += fmt::format("{:{}}{}\n", all.empty() ? lead : "", lead.size(),
                       printable(std::string(line)));
  };
  std::istringstream paragraphs(text);
  for (std::string paragraph; std::getline(paragraphs, paragraph);) {
    std::string_view rest = paragraph;
    while (rest.size() > room) {
      const std::size_t space = rest.rfind(' ', room);
      add_line(rest.substr(0, std::min(space, room)));
      rest.remove_prefix(space == std::string::npos ? room : space + 1);
    }
    add_line(rest);
  }
  return all;
}

std::string padded(const std::string& text, std::size_t width) {
  if (text.size() > width) return wrapped("", text) + std::string(width, ' ');
  return printable(text) + std::string(width - text.size(), ' ');
}

std::string painted(bool colour, Tone tone, const std::string& text) {
  const std::array<fmt::text_style, 5> styles{
      fmt::emphasis::bold, fmt::emphasis::faint, fg(fmt::terminal_color::green),
      fg(fmt::terminal_color::yellow), fg(fmt::terminal_color::red) | fmt::emphasis::bold};
  return colour ? fmt::format(styles[static_cast<std::size_t>(tone)], "{}", text) : text;
}

}  // namespace kerngauge::report
