#include "report/terminal.hpp"

#include <fmt/color.h>

#include <algorithm>
#include <array>
#include <sstream>
#include "system/text.hpp"

namespace kerngauge::report {

std::string as_one_line(std::string_view text) {
  std::string line = system::printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string wrapped(const std::string& lead, const std::string& text) {
  const std::size_t room = table_width - lead.size();
  std::string all;
  const auto add_line = [&](std::string_view line) {
    all += fmt::format("{:{}}{}\n", all.empty() ? lead : "", lead.size(), system::printable(line));
  };
  std::istringstream paragraphs(text);
  for (std::string paragraph; std::getline(paragraphs, paragraph);) {
    std::string_view rest = paragraph;
    while (rest.size() > room) {
      const std::size_t space = rest.rfind(' ', room);
      std::size_t end = std::min(space, room);
      // A character has up to three bytes after its first, and must not be cut.
      while (end + 3 > room && (rest[end] & 0xc0) == 0x80) --end;
      add_line(rest.substr(0, end));
      rest.remove_prefix(space == std::string::npos ? end : space + 1);
    }
    add_line(rest);
  }
  return all;
}

std::string padded(const std::string& text, std::size_t width) {
  if (text.size() > width) return wrapped("", text) + std::string(width, ' ');
  return as_one_line(text) + std::string(width - text.size(), ' ');
}

std::string painted(bool colour, Tone tone, const std::string& text) {
  const std::array<fmt::text_style, 5> styles{
      fmt::emphasis::bold, fmt::emphasis::faint, fg(fmt::terminal_color::green),
      fg(fmt::terminal_color::yellow), fg(fmt::terminal_color::red) | fmt::emphasis::bold};
  return colour ? fmt::format(styles[static_cast<std::size_t>(tone)], "{}", text) : text;
}

}  // namespace kerngauge::report
