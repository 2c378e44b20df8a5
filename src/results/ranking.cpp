#include "results/ranking.hpp"

#include <cmath>
#include <functional>
#include <map>

namespace kerngauge::results {
namespace {

/// Times are sampled to 1%.
constexpr double time_noise = 1.01;

std::optional<double> joules_of(const Row& row) {
  if (!row.energy || !row.rate || !row.time) return std::nullopt;
  return row.energy->per_unit * work_of(row);
}

bool is_within_noise(const Row& row, const Row& best, const Tuning& tuning) {
  if (tuning.objective == "energy") return *joules_of(row) <= (1 + energy_noise) * *joules_of(best);
  return row.time->median <= time_noise * best.time->median ||
         (row.time->low && *row.time->low <= best.time->high);
}

Placing placing_of(const Row& row) {
  const Accuracy accuracy = row.accuracy.value_or(Accuracy());
  return {row.params,    row.time->median, joules_of(row),
          accuracy.bits, accuracy.max_ulp, accuracy.max_absolute};
}

bool differ(const AnswerMark& a, const AnswerMark& b) {
  if (a.digest == b.digest) return false;
  const double slack = std::max(a.slack, b.slack);
  return slack == 0 || !std::ranges::equal(a.means, b.means, [&](double x, double y) {
           return std::abs(x - y) <= slack;
         });
}

std::vector<Rivals> jobs_in(std::span<const Row> rows, const Tuning& tuning) {
  std::map<std::pair<std::string, Params>, Rivals> by_problem;
  for (const Row& row : rows) by_problem[{row.device, problem_of(row, tuning)}].push_back(&row);
  std::vector<Rivals> jobs;
  for (auto& [problem, rivals] : by_problem) jobs.push_back(std::move(rivals));
  return jobs;
}

/// Each answer is held against the job's first of that output and size. Outputs of different
/// sizes, such as a sum for each block, cannot be compared.
bool is_disputed(const Rivals& job) {
  std::map<std::pair<std::string_view, std::uint64_t>, const AnswerMark*> firsts;
  return std::ranges::any_of(job, [&](const Row* row) {
    return row->check && std::ranges::any_of(row->check->answers, [&](const AnswerMark& mark) {
             return differ(mark,
                           *firsts.try_emplace({mark.output, mark.count}, &mark).first->second);
           });
  });
}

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

Params problem_of(const Row& row, const Tuning& tuning) {
  Params problem = row.params;
  std::erase_if(problem, [&](const auto& param) {
    return std::ranges::count(tuning.problem_axes, param.first) == 0;
  });
  return problem;
}

std::optional<double> score_of(const Row& row, const Tuning& tuning) {
  if (tuning.objective == "energy") return joules_of(row);
  return row.time ? std::optional(row.time->median) : std::nullopt;
}

bool are_rivals(const Row& a, const Row& b, const Tuning& tuning) {
  return a.device == b.device && problem_of(a, tuning) == problem_of(b, tuning);
}

std::vector<Rivals> disputes_in(const Document& sweep) {
  if (sweep.has_mixed_seeds) return {};
  std::vector<Rivals> jobs = jobs_in(sweep.results, sweep.tuning.value());
  std::erase_if(jobs, std::not_fn(is_disputed));
  return jobs;
}

std::vector<Rivals> rivals_in(std::span<const Row> rows, const Tuning& tuning) {
  std::vector<Rivals> all;
  for (Rivals& rivals : jobs_in(rows, tuning)) {
    if (is_disputed(rivals)) continue;
    std::erase_if(rivals, [&](const Row* row) {
      return !score_of(*row, tuning) || (row->check && row->check->flaw);
    });
    if (rivals.empty()) continue;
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
