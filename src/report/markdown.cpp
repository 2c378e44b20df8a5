#include "report/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/cells.hpp"
#include "report/rankings.hpp"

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

std::string markdown_line(bool math, const Cells& cells, const std::string& notes) {
  std::vector all{cells.benchmark,      cells.params,   cells.rate,  cells.interval,
                  cells.share_of_limit, cells.speed_up, cells.check, notes};
  if (math) {
    all.insert(all.end() - 3, cells.loop);
    all.insert(all.end() - 2, cells.error);
  }
  std::string line = "|";
  for (const std::string& cell : all) line += fmt::format(" {} |", escaped(cell));
  return line + "\n";
}

std::string table_of(const results::Document& document, const results::Device& device, bool math) {
  std::string lines;
  for (const results::Row& row : document.results) {
    if (row.device != device.id || row.host != device.host || is_math(row) != math) continue;
    std::vector<std::string> notes = findings_of(row);
    std::ranges::move(notes_of(row), std::back_inserter(notes));
    lines += markdown_line(math, cells_of(row), fmt::to_string(fmt::join(notes, ". ")));
  }
  if (lines.empty()) return "";
  return fmt::format("{}|---|---|--:|--:|--:|--:|{}---|---|\n{}\n",
                     markdown_line(math, column_titles(math), "notes"), math ? "--:|--:|" : "",
                     lines);
}

}  // namespace

std::string to_markdown(const results::Document& document) {
  std::string text;
  for (const results::Device& device : document.devices) {
    text += fmt::format("### {}\n\n{}{}", escaped(device_text(device)),
                        table_of(document, device, false), table_of(document, device, true));
  }
  for (const auto& [heading, line] : ranking_lines(document))
    text += fmt::format("- {}: {}\n", heading, escaped(line));
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
  return text + fmt::format("kerngauge {}: {}.\n", escaped(document.version), tally_text(document));
}

}  // namespace kerngauge::report
