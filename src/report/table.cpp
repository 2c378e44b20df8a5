#include "report/table.hpp"

#include <fmt/color.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

#include "report/cells.hpp"
#include "report/rankings.hpp"

namespace kerngauge::report {
namespace {

constexpr std::size_t letters = 26;

/// `check` comes painted, which is why it is last and not padded.
std::string line_of(bool math, const Cells& cells, const std::string& check) {
  std::string head = fmt::format("{:{}} {}", cells.benchmark, math ? 15 : 26, cells.params);
  const std::size_t head_width = math ? 38 : 57;
  std::string before;
  if (head.size() > head_width) {
    before = wrapped("", head);
    head.clear();
  }
  if (cells.rate.empty() && cells.error.empty())
    return fmt::format("{}{:{}}  {}\n", before, head, head_width, check);
  return fmt::format(
      "{}{:{}} {:>13} {:>6} {:>7} {} {}\n", before, head, head_width, cells.rate, cells.interval,
      cells.share_of_limit,
      math ? fmt::format("{:>4} {:>10} {:>9}", cells.loop, cells.speed_up, cells.error)
           : fmt::format("{:>6}", cells.speed_up),
      check);
}

std::string painted(bool colour, const fmt::text_style& style, const std::string& text) {
  return colour ? fmt::format(style, "{}", text) : text;
}

fmt::text_style style_of(const results::Row& row) {
  if (row.status == results::Status::wrong || row.status == results::Status::error) {
    return fg(fmt::terminal_color::red) | fmt::emphasis::bold;
  }
  const bool clean = row.status == results::Status::ok && row.warnings.empty();
  return fg(clean ? fmt::terminal_color::green : fmt::terminal_color::yellow);
}

}  // namespace

std::string wrapped(const std::string& lead, const std::string& text) {
  std::string all;
  std::string line = lead;
  const auto end_line = [&] { all += std::exchange(line, std::string(lead.size(), ' ')) + "\n"; };
  std::istringstream paragraphs(text);
  for (std::string paragraph; std::getline(paragraphs, paragraph); end_line()) {
    while (lead.size() + paragraph.size() > table_width) {
      const std::size_t room = table_width - lead.size();
      const std::size_t space = paragraph.rfind(' ', room);
      line += paragraph.substr(0, std::min(space, room));
      paragraph.erase(0, space == std::string::npos ? room : space + 1);
      end_line();
    }
    line += paragraph;
  }
  return all;
}

std::string Table::marks_for(const results::Row& row) {
  std::string marks;
  for (const std::string& note : notes_of(row)) {
    const auto index = static_cast<std::size_t>(std::ranges::find(notes_, note) - notes_.begin());
    if (index == notes_.size()) notes_.push_back(note);
    marks += index < letters ? static_cast<char>('a' + index) : '*';
  }
  return marks.substr(0, 3);  // No more fit; the notes themselves are all printed.
}

std::string Table::add_last_row(const results::Document& document) {
  const results::Row& row = document.results.back();
  std::string text;
  const bool math = is_math(row);
  if (row.device != device_ || math != math_) {
    text += device_.empty() ? "" : "\n";
    if (row.device != device_) {
      const auto device = std::ranges::find(document.devices, row.device, &results::Device::id);
      text += painted(colour_, fmt::emphasis::bold, wrapped("", device_text(*device)));
    }
    const Cells titles = column_titles(math);
    text += painted(colour_, fmt::emphasis::faint, line_of(math, titles, titles.check));
    device_ = row.device;
    math_ = math;
  }
  const Cells cells = cells_of(row);
  const std::string marks = marks_for(row);
  text +=
      line_of(math, cells,
              painted(colour_, style_of(row), cells.check) + (marks.empty() ? "" : " ") + marks);
  for (const std::string& finding : findings_of(row)) text += wrapped("    ", finding);
  return text;
}

std::string Table::close(const results::Document& document) const {
  std::string text = "\n";
  for (std::size_t i = 0; i < notes_.size(); ++i) {
    text += wrapped(fmt::format("{}  ", i < letters ? static_cast<char>('a' + i) : '*'), notes_[i]);
  }
  const auto rankings = ranking_lines(document);
  if (!rankings.empty() && !notes_.empty()) text += "\n";
  for (const auto& [heading, line] : rankings) text += wrapped(fmt::format("{:14}", heading), line);
  std::string summary = tally_text(document) + ".";
  std::vector<std::string> peers;
  unsigned threads = 0;
  bool follows_rows = false;
  for (const results::Row& row : document.results) {
    if (!row.baseline) continue;
    if (std::ranges::count(peers, row.baseline->name) == 0) peers.push_back(row.baseline->name);
    threads = std::max(threads, row.baseline->threads);
    follows_rows |= results::find(row.params, "threads") != nullptr &&
                    std::ranges::count(row.defaults, "threads") == 0;
  }
  if (!peers.empty()) {
    summary += fmt::format(" The CPU is {} on {}.", fmt::join(peers, " or "),
                           follows_rows ? "the row's `threads`" : threads_text(threads));
  }
  if (std::ranges::any_of(document.results, is_math))
    summary += " `loop` is the time of the loop alone, as a share of the row's.";
  return text + wrapped("", summary);
}

}  // namespace kerngauge::report
