#include "report/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/cells.hpp"

namespace kerngauge::report {
namespace {

/// Text that stays text, on one line.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~#$").find(c) != std::string_view::npos) safe += '\\';
    safe += c == '\n' || c == '\r' ? ' ' : c;
  }
  return safe;
}

std::string line_of(const Cells& cells, const std::string& notes) {
  std::string line = "|";
  for (const auto& cell : {cells.benchmark, cells.params, cells.rate, cells.interval,
                           cells.share_of_limit, cells.speed_up, cells.check, notes}) {
    line += fmt::format(" {} |", escaped(cell));
  }
  return line + "\n";
}

}  // namespace

std::string to_markdown(const results::Document& document) {
  std::string text;
  for (const results::Device& device : document.devices) {
    text += fmt::format("### {}\n\n{}|---|---|--:|--:|--:|--:|---|---|\n",
                        escaped(device_text(device)), line_of(column_titles(), "notes"));
    for (const results::Row& row : document.results) {
      if (row.device != device.id || row.host != device.host) continue;
      std::vector<std::string> notes = findings_of(row);
      std::ranges::move(notes_of(row), std::back_inserter(notes));
      text += line_of(cells_of(row), fmt::to_string(fmt::join(notes, ". ")));
    }
    text += "\n";
  }
  return text + fmt::format("kerngauge {}: {}.\n", escaped(document.version), tally_text(document));
}

}  // namespace kerngauge::report
