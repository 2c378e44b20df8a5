#include "report/compare/best.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <utility>

#include "results/ranking.hpp"

namespace kerngauge::report {
namespace {

bool is_job_axis(const std::string& axis, const results::Tuning& tuning) {
  return std::ranges::count(tuning.problem_axes, axis) != 0;
}

/// The sizes of the row's answers, and its work.
std::string extent_of(const results::Row& row) {
  std::multiset<std::uint64_t> sizes;
  if (row.check) {
    for (const results::AnswerMark& answer : row.check->answers) sizes.insert(answer.count);
  }
  return fmt::format("{} {:.6g}", fmt::join(sizes, " "), is_measured(row) ? work_of(row) : 0);
}

}  // namespace

results::Rows best_rows(const results::Rows& rows, const results::Tuning& tuning) {
  const auto standing = [&](const results::Row* row) {
    const std::optional<double> score =
        row->check && row->check->flaw ? std::nullopt : score_of(*row, tuning);
    return std::tuple(!score, !score && !has_failed(*row), row->status != results::Status::ok,
                      score);
  };
  std::map<results::Params, const results::Row*> by_job;
  for (const results::Row* row : rows) {
    const results::Row*& best = by_job.try_emplace(problem_of(*row, tuning), row).first->second;
    if (standing(row) < standing(best)) best = row;
  }
  results::Rows all;
  for (const auto& [job, row] : by_job) all.push_back(row);
  std::ranges::sort(all);
  return all;
}

std::vector<Both<const results::Row*>> pair_best(Both<results::Rows> rows,
                                                 Both<const results::Tuning*> tunings) {
  const Both<const results::Params*> axes{&rows.before.at(0)->params, &rows.after.at(0)->params};
  // An axis that only one side has may have been renamed, so the jobs must then be of one extent.
  // At first its value must match another's too.
  const auto key_of = [&](const results::Row& row, bool by_extent) {
    std::map<std::string, results::Value> shared;
    std::multiset<results::Value> others;
    for (const auto& [axis, value] : row.params) {
      if (!is_job_axis(axis, *tunings.before) && !is_job_axis(axis, *tunings.after)) continue;
      if (results::find(*axes.before, axis) != nullptr &&
          results::find(*axes.after, axis) != nullptr) {
        shared[axis] = value;
      } else if (!by_extent) {
        others.insert(value);
      }
    }
    return std::tuple(shared, others, by_extent || !others.empty() ? extent_of(row) : "");
  };
  std::vector<Both<const results::Row*>> pairs;
  for (const bool by_extent : {false, true}) {
    std::map<decltype(key_of({}, false)), Both<results::Rows>> groups;
    for (const results::Row* row : std::exchange(rows.before, {}))
      groups[key_of(*row, by_extent)].before.push_back(row);
    for (const results::Row* row : std::exchange(rows.after, {}))
      groups[key_of(*row, by_extent)].after.push_back(row);
    for (const auto& [key, group] : groups) {
      if (group.before.size() == 1 && group.after.size() == 1) {
        pairs.push_back({group.before[0], group.after[0]});
        continue;
      }
      rows.before.insert(rows.before.end(), group.before.begin(), group.before.end());
      rows.after.insert(rows.after.end(), group.after.begin(), group.after.end());
    }
  }
  return pairs;
}

}  // namespace kerngauge::report
