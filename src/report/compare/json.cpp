#include "report/compare/formats.hpp"
#include "results/json_value.hpp"

namespace kerngauge::report {
namespace {

using results::Json;
using results::written;

Json side_json(const results::Row& row) {
  return {{"benchmark", row.benchmark},
          {"host", row.host},
          {"device", row.device},
          {"params", written(row.params)},
          {"status", name_of(row.status)},
          {"message", written(row.message)},
          {"rate", is_measured(row) ? Json(row.rate->value) : Json()},
          {"unit", is_measured(row) ? Json(row.rate->unit) : Json()},
          {"bits", row.accuracy ? written(row.accuracy->bits) : Json()}};
}

Json sides_json(const results::Rows& rows) {
  Json list = Json::array();
  for (const results::Row* row : rows) list.push_back(side_json(*row));
  return list;
}

Json change_json(const std::optional<Change>& change) {
  if (!change) return {};
  return {{"old", change->values.before},  {"new", change->values.after},
          {"change", change->share.value}, {"low", change->share.low},
          {"high", change->share.high},    {"outcome", name_of(change->outcome)}};
}

Json difference_json(const Difference& difference) {
  Json devices = Json::array();
  for (const results::Device* device : difference.devices)
    devices.push_back({{"host", device->host}, {"id", device->id}});
  return {{"what", difference.what},
          {"old", difference.values.before},
          {"new", difference.values.after},
          {"devices", std::move(devices)}};
}

}  // namespace

std::string to_json(const Comparison& comparison) {
  Json head{{"comparison_schema", 1},
            {"old", comparison.names.before},
            {"new", comparison.names.after},
            {"threshold", comparison.threshold},
            {"passed", comparison.passes()},
            {"gap", written(comparison.gap())},
            {"strict", comparison.is_strict},
            {"best", comparison.is_of_best},
            {"not_compared", comparison.omissions()},
            {"counts", Json::object()},
            {"set_up", Json::array()},
            {"only_old", Json()},
            {"only_new", Json()}};
  for (const Outcome outcome : outcomes)
    head["counts"][name_of(outcome)] = comparison.count(outcome);
  for (const Difference& difference : comparison.set_up)
    head["set_up"].push_back(difference_json(difference));
  head["only_old"] = sides_json(comparison.unpaired.before);
  head["only_new"] = sides_json(comparison.unpaired.after);
  return results::dumped_with_list(head, "rows", comparison.changes.size(), [&](std::size_t i) {
    const RowChange& change = comparison.changes[i];
    return Json{{"benchmark", change.rows.after->benchmark},
                {"outcome", name_of(change.outcome)},
                {"old", side_json(*change.rows.before)},
                {"new", side_json(*change.rows.after)},
                {"by_rate", change.by_rate},
                {"old_runs", change.runs.before},
                {"new_runs", change.runs.after},
                {"time", change_json(change.time)},
                {"error", change_json(change.error)},
                {"energy", change_json(change.energy)}};
  });
}

}  // namespace kerngauge::report
