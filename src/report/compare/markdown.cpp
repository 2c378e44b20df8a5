#include "report/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/cells.hpp"
#include "report/compare/formats.hpp"
#include "report/compare/words.hpp"

namespace kerngauge::report {
namespace {

using Changes = std::vector<const RowChange*>;

std::string changes_table(const Changes& changes, bool with_host) {
  const bool errors =
      std::ranges::any_of(changes, [](const auto* change) { return change->error.has_value(); });
  const bool energies =
      std::ranges::any_of(changes, [](const auto* change) { return change->energy.has_value(); });
  const auto line = [&](std::vector<std::string> cells) {
    if (!energies) cells.erase(cells.begin() + 8);
    if (!errors) cells.erase(cells.begin() + 7);
    return markdown_line(cells);
  };
  std::string text = line(
      {"outcome", "device", "row", "old", "new", "time", "interval", "error", "energy", "notes"});
  text += line({"---", "---", "---", "--:", "--:", "--:", "--:", "--:", "--:", "---"});
  for (const RowChange* change : changes) {
    const results::Row& row = *change->rows.after;
    text += line({name_of(change->outcome), device_label(row.host, row.device, with_host),
                  row_text(row), rate_text(*change->rows.before), rate_text(row),
                  change->time ? percent_text(change->time->share.value) : "",
                  change->time ? range_text(change->time->share) : "", error_text(*change),
                  energy_text(*change), fmt::to_string(fmt::join(caveats_of(*change), ". "))});
  }
  return text;
}

std::string folded(const char* title, std::size_t count, const std::string& body) {
  if (count == 0) return "";
  return fmt::format("\n<details><summary>{}: {}</summary>\n\n{}\n</details>\n", title, count,
                     body);
}

std::string unpaired_list(const char* title, const results::Rows& rows, bool with_host) {
  std::string body;
  for (const results::Row* row : rows)
    body += fmt::format("- {}\n", escaped(unpaired_text(*row, with_host)));
  return folded(title, rows.size(), body);
}

}  // namespace

std::string to_markdown(const Comparison& comparison) {
  const bool with_host = needs_hosts(comparison);
  std::string text = fmt::format("**{}**\n\nFrom {} to {}.\n", escaped(conclusion_text(comparison)),
                                 escaped(comparison.names.before), escaped(comparison.names.after));
  if (!comparison.set_up.empty()) text += "\nThe set-up differs:\n\n";
  for (const Difference& difference : comparison.set_up)
    text += fmt::format("- {}\n", escaped(difference_text(comparison, difference)));
  Changes changed;
  Changes rest;
  for (const RowChange& change : comparison.changes)
    (change.outcome <= Outcome::better ? changed : rest).push_back(&change);
  std::ranges::stable_sort(changed, {}, &RowChange::outcome);
  if (!changed.empty()) (text += '\n') += changes_table(changed, with_host);
  text += folded("Rows with no clear change", rest.size(), changes_table(rest, with_host));
  text += unpaired_list("Only in the old", comparison.unpaired.before, with_host);
  text += unpaired_list("Only in the new", comparison.unpaired.after, with_host);
  return text;
}

}  // namespace kerngauge::report
