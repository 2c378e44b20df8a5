#include "report/table.hpp"

#include <fmt/ranges.h>

#include <cstring>
#include <set>

#include "report/columns.hpp"
#include "report/health/text.hpp"
#include "report/peaks.hpp"
#include "report/rankings.hpp"
#include "report/terminal.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {
namespace {

constexpr std::size_t letters = 26;

/// `check` comes painted, which is why it is last and not padded.
std::string line_of(Layout layout, const std::string& benchmark, const std::string& params,
                    const auto& cell_of, const std::string& check) {
  const auto [name_width, head_width] = layout == Layout::plain  ? std::pair(26, 57U)
                                        : layout == Layout::math ? std::pair(15, 38U)
                                                                 : std::pair(13, 49U);
  std::string line = padded(fmt::format("{:{}} {}", benchmark, name_width, params), head_width);
  std::string figures;
  for (const Look& look : looks_in(layout)) {
    figures += fmt::format(" {:>{}}", as_one_line(cell_of(look)),
                           std::max(look.least_width, std::strlen(look.title_in(layout))));
  }
  line += figures.find_first_not_of(' ') == std::string::npos ? " " : figures;
  return fmt::format("{} {}\n", line, check);
}

Tone tone_of(const results::Row& row) {
  if (has_failed(row)) return Tone::bad;
  return row.status == results::Status::ok && row.warnings.empty() ? Tone::good : Tone::doubtful;
}

char letter_of(std::size_t note) { return note < letters ? static_cast<char>('a' + note) : '*'; }

}  // namespace

std::string Table::marks_for(const results::Row& row) {
  std::string marks;
  for (const std::string& note : notes_of(row))
    marks += letter_of(notes_.try_emplace(note, notes_.size()).first->second);
  return marks.substr(0, 3);  // No more fit; the notes themselves are all printed.
}

std::string Table::add_row(const std::string& device, const results::Row& row) {
  std::string text;
  const Layout layout = layout_of(row);
  if (device != device_ || layout != layout_) {
    text += device_.empty() ? "" : "\n";
    if (device != device_) text += painted(colour_, Tone::heading, wrapped("", device));
    const auto title_of = [&](const Look& look) { return look.title_in(layout); };
    text +=
        painted(colour_, Tone::faint, line_of(layout, "benchmark", "params", title_of, "check"));
    device_ = device;
    layout_ = layout;
  }
  const std::string marks = marks_for(row);
  text += line_of(
      layout, row.benchmark, params_text(row, true),
      [&](const Look& look) { return look.text(row); },
      painted(colour_, tone_of(row), name_of(row.status)) + (marks.empty() ? "" : " ") + marks);
  for (const std::string& finding : findings_of(row)) text += wrapped("    ", finding);
  return text;
}

std::string Table::add_next_row(const results::Document& document, const results::Row& row) {
  const auto device = std::ranges::find(document.devices, row.device, &results::Device::id);
  return add_row(device_text(*device, false), row);
}

std::string Table::add_all_rows(const results::Document& document) {
  std::string text;
  const bool with_host = has_several_hosts(document);
  const auto rows = rows_by_device(document);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string device = device_text(document.devices[i], with_host);
    for (const results::Row* row : rows[i]) text += add_row(device, *row);
  }
  return text;
}

std::string Table::close(const results::Document& document) const {
  std::vector<std::string> notes(notes_.size());
  for (const auto& [note, place] : notes_)
    notes[place] = wrapped(fmt::format("{}  ", letter_of(place)), note);
  std::string text = fmt::format("{}{}", device_.empty() ? "" : "\n", fmt::join(notes, ""));
  if (const std::string legend = peak_legend(document); !legend.empty() && !device_.empty())
    text += wrapped("", legend);
  const auto rankings = ranking_lines(document);
  if (!rankings.empty() && !notes_.empty()) text += "\n";
  for (const auto& [heading, line] : rankings) text += wrapped(fmt::format("{:14}", heading), line);
  std::string summary = tally_text(document) + ".";
  std::set<std::string> peers;
  unsigned threads = 0;
  bool follows_rows = false;
  for (const results::Row& row : document.results) {
    if (!row.baseline) continue;
    peers.insert(row.baseline->name);
    threads = std::max(threads, row.baseline->threads);
    follows_rows |= results::find(row.params, "threads") != nullptr && !is_default(row, "threads");
  }
  if (!peers.empty() && !device_.empty()) {
    summary += fmt::format(" The CPU is {} on {}.", fmt::join(peers, " or "),
                           follows_rows ? "the row's `threads`" : counted(threads, "thread"));
  }
  if (!device_.empty() && std::ranges::count(document.results, Layout::math, layout_of) != 0)
    summary += " `loop` is the time of the loop alone, as a share of the row's.";
  return text + wrapped("", summary) + health_lines(document, colour_);
}

}  // namespace kerngauge::report
