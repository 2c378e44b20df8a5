#include "report/markdown.hpp"

#include <fmt/format.h>

#include "report/cells.hpp"
#include "report/health/text.hpp"
#include "report/rankings.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {
namespace {

std::string row_line(bool math, const Cells& cells, const std::string& notes) {
  std::vector all{cells.benchmark,      cells.params,   cells.rate,  cells.interval,
                  cells.share_of_limit, cells.speed_up, cells.check, notes};
  if (math) {
    all.insert(all.end() - 3, cells.loop);
    all.insert(all.end() - 2, cells.error);
  }
  return markdown_line(all);
}

std::string rows_table(const results::Rows& rows, bool math) {
  std::string lines;
  for (const results::Row* row : rows) {
    if (is_math(*row) == math) lines += row_line(math, cells_of(*row), remarks_of(*row));
  }
  if (lines.empty()) return "";
  return fmt::format("{}|---|---|--:|--:|--:|--:|{}---|---|\n{}\n",
                     row_line(math, column_titles(math), "notes"), math ? "--:|--:|" : "", lines);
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
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~#$").find(c) != std::string_view::npos) safe += '\\';
    safe += c == '\n' || c == '\r' ? ' ' : c;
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
    text += fmt::format("### {}\n\n{}{}", escaped(device_text(document.devices[i], with_host)),
                        rows_table(rows[i], false), rows_table(rows[i], true));
  }
  for (const auto& [heading, line] : ranking_lines(document))
    text += fmt::format("- {}: {}\n", heading, escaped(line));
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
  text += fmt::format("kerngauge {}: {}.\n", escaped(document.version), tally_text(document));
  return text;
}

}  // namespace kerngauge::report
