#include "run/peaks.hpp"

namespace kerngauge::run {
namespace {

bool wants_a_peak(const results::Row& row) {
  return is_measured(row) && !row.rate->limit && !row.time->is_profile;
}

/// A check with a scope proves too little, as that of a row on zeros does.
bool can_set_a_peak(const results::Row& row) {
  return row.status == results::Status::ok && is_measured(row) && !is_over_limit(row) &&
         !row.time->is_profile && !(row.check && row.check->scope);
}

}  // namespace

std::uint64_t Peaks::threads_of(const results::Row& row) const {
  const auto* threads = std::get_if<std::uint64_t>(results::find(row.params, "threads"));
  return threads != nullptr ? *threads : all_threads_;
}

bool Peaks::learn_from(const results::Row& row) {
  if (!row.probes || !can_set_a_peak(row)) return false;
  const auto draw = std::ranges::find(row.rate->draws, *row.probes, &results::Draw::resource);
  if (draw == row.rate->draws.end()) return false;
  Best& best = best_[{draw->resource, threads_of(row)}];
  if (draw->per_s <= best.per_s) return false;
  best = {draw->per_s, row.benchmark, row.params};
  return true;
}

void Peaks::relate(results::Row& row) const {
  if (!wants_a_peak(row)) return;
  std::optional<results::Peak>& lowest = row.rate->peak;
  lowest.reset();
  for (const auto& [resource, per_s] : row.rate->draws) {
    const auto found = best_.find({resource, threads_of(row)});
    if (found == best_.end()) continue;
    const Best& best = found->second;
    const results::Peak peak{
        .value = row.rate->value * (best.per_s / per_s),
        .resource = resource,
        .benchmark = best.benchmark,
        .params = best.params,
        .is_own = best.benchmark == row.benchmark && best.params == row.params};
    if (!lowest || peak.is_own || (!lowest->is_own && peak.value < lowest->value)) lowest = peak;
  }
}

bool awaits_a_peak(const results::Row& row, std::span<const results::Row> planned) {
  return wants_a_peak(row) && std::ranges::any_of(row.rate->draws, [&](const results::Draw& draw) {
           return std::ranges::find(planned, draw.resource, &results::Row::probes) != planned.end();
         });
}

}  // namespace kerngauge::run
