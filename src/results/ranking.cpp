#include "results/ranking.hpp"

#include <map>

namespace kerngauge::results {
namespace {

/// Times are sampled to 1%.
constexpr double time_noise = 1.01;

std::optional<double> joules_of(const Row& row) {
  if (!row.energy || !row.rate || !row.time) return std::nullopt;
  return row.energy->per_unit * work_of(row);
}

Params problem_of(const Row& row, const Tuning& tuning) {
  Params problem = row.params;
  std::erase_if(problem, [&](const auto& param) {
    return std::ranges::count(tuning.problem_axes, param.first) == 0;
  });
  return problem;
}

bool is_within_noise(const Row& row, const Row& best, const Tuning& tuning) {
  if (tuning.objective == "energy") return *joules_of(row) <= (1 + energy_noise) * *joules_of(best);
  return row.time->median <= time_noise * best.time->median ||
         (row.time->low && *row.time->low <= best.time->high);
}

Placing placing_of(const Row& row) { return {row.params, row.time->median, joules_of(row)}; }

/// Those that no other beats in both time and energy, fastest first.
std::vector<Placing> front_of(Rivals rivals) {
  std::ranges::sort(rivals, {}, [](const Row* row) { return row->time->median; });
  std::vector<Placing> front;
  for (const Row* row : rivals) {
    if (row->energy && (front.empty() || joules_of(*row) < front.back().energy))
      front.push_back(placing_of(*row));
  }
  return front;
}

}  // namespace

std::optional<double> score_of(const Row& row, const Tuning& tuning) {
  if (tuning.objective == "energy") return joules_of(row);
  return row.time ? std::optional(row.time->median) : std::nullopt;
}

bool are_rivals(const Row& a, const Row& b, const Tuning& tuning) {
  return a.device == b.device && problem_of(a, tuning) == problem_of(b, tuning);
}

std::vector<Rivals> rivals_in(std::span<const Row> rows, const Tuning& tuning) {
  std::map<std::pair<std::string, Params>, Rivals> by_problem;
  for (const Row& row : rows) {
    if (score_of(row, tuning)) by_problem[{row.device, problem_of(row, tuning)}].push_back(&row);
  }
  std::vector<Rivals> all;
  for (auto& [problem, rivals] : by_problem) {
    std::ranges::sort(rivals, {},
                      [&](const Row* row) { return std::pair(*score_of(*row, tuning), row); });
    all.push_back(std::move(rivals));
  }
  return all;
}

std::vector<Ranking> rankings_of(std::span<const Row> rows, const Tuning& tuning) {
  std::vector<Ranking> rankings;
  for (const Rivals& rivals : rivals_in(rows, tuning)) {
    const Row& best = *rivals[0];
    Ranking& ranking = rankings.emplace_back(
        Ranking{.device = best.device, .best = placing_of(best), .front = front_of(rivals)});
    for (const Row* row : std::span(rivals).subspan(1)) {
      if (is_within_noise(*row, best, tuning)) ranking.within_noise.push_back(placing_of(*row));
    }
  }
  return rankings;
}

}  // namespace kerngauge::results
