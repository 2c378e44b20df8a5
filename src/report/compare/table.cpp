#include <fmt/format.h>

#include "report/cells.hpp"
#include "report/compare/formats.hpp"
#include "report/compare/words.hpp"
#include "report/terminal.hpp"

namespace kerngauge::report {
namespace {

std::string columns_line(const std::array<std::string, 6>& cells) {
  return fmt::format("{} {:>13} {:>13} {:>7} {:>14} {}\n", padded(cells[0], 38),
                     as_one_line(cells[1]), as_one_line(cells[2]), cells[3], cells[4], cells[5]);
}

Tone tone_of(Outcome outcome) {
  if (outcome <= Outcome::failing) return Tone::bad;
  if (outcome == Outcome::mended || outcome == Outcome::better) return Tone::good;
  return outcome == Outcome::same ? Tone::faint : Tone::doubtful;
}

std::string change_lines(const RowChange& change, bool colour) {
  std::string text = columns_line(
      {row_text(*change.rows.after), rate_text(*change.rows.before), rate_text(*change.rows.after),
       change.time ? percent_text(change.time->share.value) : "",
       change.time ? range_text(change.time->share) : "",
       painted(colour, tone_of(change.outcome), name_of(change.outcome))});
  if (change.error &&
      (change.error->share.value != 0 || change.error->values.before != change.error->values.after))
    text += wrapped("    error ", error_text(change));
  if (change.energy) text += wrapped("    energy ", energy_text(change));
  for (const std::string& line : caveats_of(change)) text += wrapped("    ", line);
  return text;
}

}  // namespace

std::string to_table(const Comparison& comparison, bool colour) {
  const bool with_host = needs_hosts(comparison);
  std::string text;
  const auto heading = [&](const std::string& words) {
    text += fmt::format("{}{}", text.empty() ? "" : "\n",
                        painted(colour, Tone::heading, wrapped("", words)));
  };
  const auto label = [&](const results::Row* row) {
    return device_label(row->host, row->device, with_host);
  };
  std::string shown;
  for (const RowChange& change : comparison.changes) {
    const std::string was = label(change.rows.before);
    const std::string is = label(change.rows.after);
    if (const std::string devices = was == is ? is : fmt::format("{} to {}", was, is);
        devices != shown) {
      heading(shown = devices);
      text += painted(colour, Tone::faint,
                      columns_line({"row", "old", "new", "time", "interval", "outcome"}));
    }
    text += change_lines(change, colour);
  }
  for (const auto& [name, rows] : {std::tie(comparison.names.before, comparison.unpaired.before),
                                   std::tie(comparison.names.after, comparison.unpaired.after)}) {
    if (!rows.empty()) heading("Only in " + name);
    for (const results::Row* row : rows) text += wrapped("  ", unpaired_text(*row, with_host));
  }
  if (!comparison.set_up.empty()) heading("The set-up differs");
  for (const Difference& difference : comparison.set_up)
    text += wrapped("  ", difference_text(comparison, difference));
  text += '\n';
  text += painted(colour, comparison.passes() ? Tone::good : Tone::bad,
                  wrapped("", conclusion_text(comparison)));
  return text;
}

}  // namespace kerngauge::report
