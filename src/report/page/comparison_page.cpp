// The data that comparison.js draws.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/cells.hpp"
#include "report/compare/words.hpp"
#include "report/page/comparison.js.hpp"
#include "report/page/html.hpp"
#include "report/page/shell.hpp"
#include "results/json_value.hpp"

namespace kerngauge::report {
namespace {

using results::Json;

Json change_data(const RowChange& change, bool with_host) {
  const results::Row& row = *change.rows.after;
  Json data{{"outcome", name_of(change.outcome)},
            {"gravity", static_cast<int>(change.outcome)},
            {"device", device_label(row.host, row.device, with_host)},
            {"label", row_text(row)},
            {"rates", Json::array({rate_text(*change.rows.before), rate_text(row)})},
            {"notes", fmt::to_string(fmt::join(caveats_of(change), ". "))}};
  const auto add = [&](const char* name, const Change& part, const std::string& text) {
    data[name] = results::written(part.share);
    data[name]["text"] = text;
  };
  if (change.time) {
    add("time", *change.time,
        fmt::format("{} ({})", percent_text(change.time->share.value),
                    range_text(change.time->share)));
  }
  if (change.error) add("error", *change.error, error_text(change));
  if (change.energy) add("energy", *change.energy, energy_text(change));
  return data;
}

}  // namespace

std::string to_html(const Comparison& comparison) {
  const bool with_host = needs_hosts(comparison);
  Json set_up = Json::array();
  for (const Difference& difference : comparison.set_up)
    set_up.push_back(difference_text(comparison, difference));
  Json unpaired = Json::array();
  for (const auto& [name, rows] : {std::tie(comparison.names.before, comparison.unpaired.before),
                                   std::tie(comparison.names.after, comparison.unpaired.after)}) {
    for (const results::Row* row : rows)
      unpaired.push_back(Json::array({name, unpaired_text(*row, with_host)}));
  }
  const Json head{{"old", comparison.names.before}, {"new", comparison.names.after},
                  {"passed", comparison.passes()},  {"conclusion", conclusion_text(comparison)},
                  {"setUp", std::move(set_up)},     {"unpaired", std::move(unpaired)}};
  const auto row_at = [&](std::size_t i) { return change_data(comparison.changes[i], with_host); };
  return page_of("kerngauge comparison",
                 results::dumped_with_list(head, "rows", comparison.changes.size(), row_at, -1),
                 {embedded::report_page_comparison});
}

}  // namespace kerngauge::report
