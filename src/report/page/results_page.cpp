// The data that report.js, figures.js and sweep.js draw. Words are made here, as for every other
// format.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "report/columns.hpp"
#include "report/energy.hpp"
#include "report/health/text.hpp"
#include "report/health/vitals.hpp"
#include "report/page/figures.js.hpp"
#include "report/page/html.hpp"
#include "report/page/report.js.hpp"
#include "report/page/shell.hpp"
#include "report/page/sweep.js.hpp"
#include "report/peaks.hpp"
#include "report/rankings.hpp"
#include "results/json_value.hpp"
#include "results/ranking.hpp"

namespace kerngauge::report {
namespace {

using results::Json;
using results::written;

/// A fleet repeats its cases and its notes, so a row has only their places in a list.
class Pool {
 public:
  std::size_t place_of(const std::string& key, const auto& make) {
    const auto [found, is_new] = places_.try_emplace(key, places_.size());
    if (is_new) list.push_back(make());
    return found->second;
  }

  Json list = Json::array();

 private:
  std::unordered_map<std::string, std::size_t> places_;
};

/// A plot shows no more digits, and they are most of a large page.
Json rounded(std::optional<double> value) {
  return value ? Json(std::round(1e3 * *value) / 1e3) : Json();
}

Json trace_data(const std::vector<results::PowerSample>& trace) {
  Json points = Json::array();
  for (const results::PowerSample& sample : trace) {
    points.push_back({rounded(sample.time),
                      rounded(sample.watts ? sample.watts : sample.instant_watts),
                      rounded(sample.celsius)});
  }
  return points;
}

Json case_data(const results::Row& row) {
  Json axes = Json::object();
  for (const auto& [axis, value] : row.params) {
    axes[axis] = {{"value", std::visit([](const auto& plain) { return Json(plain); }, value)},
                  {"text", value_text(axis, value)},
                  {"chosen", !is_default(row, axis)},
                  {"follows", is_default_size(row, axis)}};
  }
  return {{"benchmark", row.benchmark},
          {"params", params_text(row, true)},
          {"label", row_text(row)},
          {"job", case_of(row, results::DefaultSizes::blank)},
          {"axes", std::move(axes)}};
}

Json energy_data(const results::Energy& energy, const std::string& unit) {
  const double reach = results::energy_noise * energy.per_unit;
  return {{"whole", written(results::Estimate{energy.per_unit, energy.per_unit - reach,
                                              energy.per_unit + reach})},
          {"marginal", written(energy.marginal)},
          {"text", cost_text(energy.per_unit, unit)},
          {"trace", trace_data(energy.trace)}};
}

Json row_data(const results::Row& row) {
  Json data{{"status", name_of(row.status)}, {"cells", Json::array()}};
  for (const Column* column : shown_columns()) data["cells"].push_back(column->look->text(row));
  if (has_failed(row)) data["failed"] = true;
  if (is_measured(row)) {
    data["rate"] = row.rate->value;
    data["unit"] = row.rate->unit;
    if (row.rate->limit) data["limit"] = *row.rate->limit;
    if (!row.rate->limit && row.rate->peak)
      data["peak"] = {{"value", row.rate->peak->value}, {"text", peak_text(*row.rate)}};
    if (row.rate->is_latency) data["latency"] = true;
    if (row.energy) data["energy"] = energy_data(*row.energy, row.rate->unit);
  }
  if (const auto& accuracy = row.accuracy) {
    data["accuracy"] = {{"worst", written(accuracy->max_ulp)},
                        {"absolute", written(accuracy->max_absolute)},
                        {"bits", written(accuracy->bits)},
                        {"first", accuracy->first_binade},
                        {"binades", Json::array()}};
    for (const auto& ulp : accuracy->by_binade) data["accuracy"]["binades"].push_back(rounded(ulp));
  }
  return data;
}

/// What only the page of a sweep needs of a row.
void add_sweep_data(const results::Row& row, const results::Tuning& tuning, Json& data) {
  if (!is_measured(row)) return;
  data["time"] = {{"value", row.time->median}, {"text", time_text(row.time->median)}};
  if (!row.check || !row.check->flaw) data["score"] = written(score_of(row, tuning));
  data["intensity"] = written(row.rate->intensity);
  data["roof"] = written(row.rate->arithmetic_limit);
}

Json columns_data() {
  Json list = Json::array();
  for (const Column* column : shown_columns())
    list.push_back({{"name", column->name}, {"title", column->look->page_title}});
  return list;
}

Json sweep_data(const results::Document& document) {
  if (!document.tuning) return {};
  return {{"jobAxes", document.tuning->problem_axes}};
}

Json device_data(const results::Device& device, bool with_host) {
  Json data{{"label", device_label(device.host, device.id, with_host)},
            {"name", device.name},
            {"host", device.host},
            {"memory", written(device.memory_bytes_per_s)},
            {"software",
             fmt::format("{}{}", device.driver, device.compiler ? ", " + *device.compiler : "")}};
  if (const auto& health = device.health) {
    data["verdict"] = name_of(health->verdict);
    data["vitals"] = vitals_text(health->vitals);
    data["trace"] = trace_data(health->vitals.trace);
  }
  return data;
}

Json standings_data(const results::Document& document) {
  Json list = Json::array();
  for (const Standing& standing : standings_in(document)) {
    for (const std::string& reason : standing.reasons) {
      list.push_back({{"device", standing.of - document.devices.data()},
                      {"word", standing.word},
                      {"text", reason}});
    }
  }
  return list;
}

}  // namespace

std::string to_html(const results::Document& document) {
  const bool with_host = has_several_hosts(document);
  const auto by_device = rows_by_device(document);
  Json devices = Json::array();
  Pool cases;
  Pool notes;
  std::vector<std::pair<const results::Row*, std::array<std::size_t, 3>>> rows;
  for (std::size_t i = 0; i < by_device.size(); ++i) {
    devices.push_back(device_data(document.devices[i], with_host));
    for (const results::Row* row : by_device[i]) {
      const std::string key = fmt::format("{}\n{}", case_of(*row, results::DefaultSizes::count),
                                          fmt::join(row->defaults, " "));
      const std::string remarks = remarks_of(*row);
      rows.push_back({row,
                      {i, cases.place_of(key, [&] { return case_data(*row); }),
                       notes.place_of(remarks, [&] { return Json(remarks); })}});
    }
  }
  const Json head{{"version", document.version},
                  {"started", document.started},
                  {"command", fmt::to_string(fmt::join(document.command, " "))},
                  {"complete", document.complete},
                  {"tally", tally_text(document)},
                  {"verdicts", verdicts_text(document)},
                  {"findings", standings_data(document)},
                  {"rankings", ranking_lines(document)},
                  {"sweep", sweep_data(document)},
                  {"peakLegend", peak_legend(document)},
                  {"columns", columns_data()},
                  {"devices", std::move(devices)},
                  {"cases", std::move(cases.list)},
                  {"notes", std::move(notes.list)}};
  std::unordered_set<const results::Row*> disputed;
  if (document.tuning) {
    for (const results::Rivals& job : disputes_in(document))
      disputed.insert(job.begin(), job.end());
  }
  const auto row_at = [&](std::size_t i) {
    Json data = row_data(*rows[i].first);
    data["places"] = rows[i].second;
    if (document.tuning) add_sweep_data(*rows[i].first, *document.tuning, data);
    if (disputed.contains(rows[i].first)) data.erase("score");
    return data;
  };
  return page_of(
      "kerngauge report", results::dumped_with_list(head, "rows", rows.size(), row_at, -1),
      {embedded::report_page_figures, embedded::report_page_sweep, embedded::report_page_report});
}

}  // namespace kerngauge::report
