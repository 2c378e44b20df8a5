#include "report/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/columns.hpp"
#include "report/health/text.hpp"
#include "report/peaks.hpp"
#include "report/rankings.hpp"
#include "report/terminal.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {
namespace {

std::string rows_table(const results::Rows& rows, Layout layout) {
  const std::vector<Look> looks = looks_in(layout);
  std::string lines;
  for (const results::Row* row : rows) {
    if (layout_of(*row) != layout) continue;
    std::vector cells{row->benchmark, params_text(*row, true)};
    for (const Look& look : looks) cells.push_back(look.text(*row));
    cells.insert(cells.end(), {name_of(row->status), remarks_of(*row)});
    lines += markdown_line(cells);
  }
  if (lines.empty()) return "";
  std::vector<std::string> titles{"benchmark", "params"};
  for (const Look& look : looks) titles.emplace_back(look.title_in(layout));
  titles.insert(titles.end(), {"check", "notes"});
  const std::vector<std::string> to_the_right(looks.size(), "--:|");
  return fmt::format("{}|---|---|{}---|---|\n{}\n", markdown_line(titles),
                     fmt::join(to_the_right, ""), lines);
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
  if (const std::string legend = peak_legend(document); !legend.empty()) text += legend + "\n\n";
  for (const auto& [heading, line] : ranking_lines(document))
    text += fmt::format("- {}: {}\n", heading, escaped(line));
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
  text += fmt::format("kerngauge {}: {}.\n", escaped(document.version), tally_text(document));
  return text;
}

}  // namespace kerngauge::report
