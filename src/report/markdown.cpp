#include "report/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/cells.hpp"
#include "report/health/text.hpp"
#include "report/rankings.hpp"
#include "report/terminal.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {
namespace {

std::string row_line(Layout layout, const Cells& cells, const std::string& notes) {
  std::vector all{cells.benchmark, cells.params};
  for (const Column& column : columns_of(layout)) all.push_back(cells.*column.cell);
  all.insert(all.end(), {cells.check, notes});
  return markdown_line(all);
}

std::string rows_table(const results::Rows& rows, Layout layout) {
  std::string lines;
  for (const results::Row* row : rows) {
    if (layout_of(*row) == layout) lines += row_line(layout, cells_of(*row), remarks_of(*row));
  }
  if (lines.empty()) return "";
  const std::vector<std::string> to_the_right(columns_of(layout).size(), "--:|");
  return fmt::format("{}|---|---|{}---|---|\n{}\n",
                     row_line(layout, column_titles(layout), "notes"), fmt::join(to_the_right, ""),
                     lines);
}

std::string health_list(const results::Document& document) {
  std::string text;
  for (const Standing& standing : standings_in(document)) {
    text += fmt::format("- **{}** {}\n", standing.word, escaped(standing.device));
    for (const std::string& reason : standing.reasons)
      text += fmt::format("  - {}\n", escaped(reason));
  }
  if (const std::string tally = verdicts_text(document); !tally.empty())
    text = fmt::format("**{}**\n\n{}", tally, text);
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : as_one_line(text)) {
    if (std::string_view("\\`*_[]<>|&~#$").find(c) != std::string_view::npos) safe += '\\';
    safe += c;
  }
  return safe;
}

std::string markdown_line(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += fmt::format(" {} |", escaped(cell));
  return line + "\n";
}

std::string to_markdown(const results::Document& document) {
  std::string text = health_list(document);
  const bool with_host = has_several_hosts(document);
  const auto rows = rows_by_device(document);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    text += fmt::format("### {}\n\n", escaped(device_text(document.devices[i], with_host)));
    for (const Layout layout : layouts) text += rows_table(rows[i], layout);
  }
  for (const auto& [heading, line] : ranking_lines(document))
    text += fmt::format("- {}: {}\n", heading, escaped(line));
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
  text += fmt::format("kerngauge {}: {}.\n", escaped(document.version), tally_text(document));
  return text;
}

}  // namespace kerngauge::report
