#include "run/tuner.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "results/ranking.hpp"

namespace kerngauge::run {
namespace {

using Point = Space::Point;
using results::Row;

/// The rest of a budget of time is the finalists'.
constexpr double searching_share = 0.85;
/// This much of the search is by chance alone; then half of each batch is near the best.
constexpr double blind_share = 1.0 / 3;
/// A search gives up on what takes this many times the best.
constexpr double hopeless = 2;
constexpr double finalists_reach = 1.05;
constexpr std::size_t most_finalists = 5;
constexpr const char* finalist_note = "a finalist, measured again at length";
constexpr const char* dispute_warning =
    "not ranked: the reference gives different answers in configurations of this job, so they do "
    "not "
    "all do the same work; keep it from following the axes that are tuned";

class Tuner {
 public:
  Tuner(const Sweep& sweep, const DeviceInfo& device, Runner& runner)
      : sweep_(sweep),
        device_(device),
        runner_(runner),
        rows_(runner.document.results),
        tuning_(runner.document.tuning.value()) {
    for (const Row& row : rows_) {
      if (row.device == device.id) tried_.insert(sweep.space.point_of(row.params).value());
    }
  }

  bool try_all() {
    std::vector<Row> rows;
    for (const Point point : sweep_.space.points()) {
      if (!tried_.contains(point)) rows.push_back(sweep_.space.row_at(point, device_));
    }
    return runner_.measure(device_, rows, [&](const Row&) { return first_pace(); });
  }

  bool search() {
    std::vector<Point> by_chance = sweep_.space.points();
    std::ranges::shuffle(by_chance, std::mt19937_64(sweep_.seed));
    auto next = by_chance.begin();
    const std::size_t most =
        std::min({by_chance.size(), most_rows, sweep_.budget.configurations.value_or(most_rows)});
    while (tried_.size() < most && (spent() < 1 || rows_.empty())) {
      const std::size_t size = std::min(batch_size, most - tried_.size());
      std::set<Point> batch = spent() < blind_share ? std::set<Point>() : near_the_best(size / 2);
      for (; batch.size() < size; ++next) {
        if (!tried_.contains(*next)) batch.insert(*next);
      }
      std::vector<Row> rows;
      for (const Point point : batch) rows.push_back(sweep_.space.row_at(point, device_));
      if (!runner_.measure(device_, rows, std::bind_front(&Tuner::pace_in_search, this)))
        return false;
      tried_.merge(batch);
    }
    return true;
  }

  /// The first of many brief rows is likely to have been lucky. So is any that then takes the lead.
  bool measure_finalists() {
    for (std::size_t round = 0; round < most_finalists; ++round) {
      const std::size_t most = round == 0 ? most_finalists : 1;
      std::vector<Row> again;
      for (const results::Rivals& rivals : own_rivals()) {
        for (const Row* row : std::span(rivals).first(std::min(most, rivals.size()))) {
          if (*score_of(*row, tuning_) > finalists_reach * *score_of(*rivals[0], tuning_) ||
              std::ranges::count(row->notes, finalist_note) != 0)
            continue;
          again.push_back(sweep_.space.row_at(*sweep_.space.point_of(row->params), device_));
          again.back().notes = {finalist_note};
        }
      }
      if (again.empty()) return true;
      const Pace pace{.min_time = runner_.options().min_time, .host_clock = has_host_clock()};
      if (!runner_.measure(device_, again, [&](const Row&) { return pace; })) return false;
    }
    return true;
  }

  /// Rows are ranked by one clock, so if the device's has failed for any, the others go again.
  bool unify_clocks() {
    if (!has_host_clock()) return true;
    std::vector<Row> again;
    for (const Row& row : rows_) {
      if (row.device == device_.id && row.time && row.time->clock != "host")
        again.push_back(sweep_.space.row_at(*sweep_.space.point_of(row.params), device_));
    }
    return runner_.measure(device_, again, [&](const Row&) { return first_pace(); });
  }

 private:
  /// The same on any machine, so that a seed is one search.
  static constexpr std::size_t batch_size = 16;

  [[nodiscard]] std::vector<results::Rivals> own_rivals() const {
    auto all = rivals_in(rows_, tuning_);
    std::erase_if(all,
                  [&](const results::Rivals& rivals) { return rivals[0]->device != device_.id; });
    return all;
  }

  [[nodiscard]] bool has_host_clock() const {
    return std::ranges::any_of(rows_, [&](const Row& row) {
      return row.device == device_.id && row.time && row.time->clock == "host";
    });
  }

  /// Throws once it is clear that there will be nothing to rank by.
  [[nodiscard]] Pace first_pace() const {
    const auto timed = std::ranges::find_if(
        rows_, [&](const Row& row) { return row.time && row.device == device_.id; });
    if (timed != rows_.end() &&
        std::none_of(timed, rows_.end(), [&](const Row& row) { return score_of(row, tuning_); }))
      throw Error(fmt::format("there is nothing to rank by: {}",
                              timed->warnings.empty() ? "no energy" : timed->warnings[0]));
    return {.min_time = sweep_.first_time, .host_clock = has_host_clock()};
  }

  /// As a share of what the search may take.
  [[nodiscard]] double spent() const {
    if (sweep_.budget.time) return watch_.elapsed() / (searching_share * *sweep_.budget.time);
    return static_cast<double>(tried_.size()) / static_cast<double>(*sweep_.budget.configurations);
  }

  /// Untried neighbours of each problem's best, then of its second, and so on.
  [[nodiscard]] std::set<Point> near_the_best(std::size_t count) const {
    std::set<Point> points;
    for (std::size_t place = 0; place < most_finalists; ++place) {
      for (const results::Rivals& rivals : own_rivals()) {
        if (place >= rivals.size()) continue;
        for (const Point near :
             sweep_.space.neighbours(*sweep_.space.point_of(rivals[place]->params))) {
          if (points.size() < count && !tried_.contains(near)) points.insert(near);
        }
      }
    }
    return points;
  }

  [[nodiscard]] std::optional<Pace> pace_in_search(const Row& row) const {
    if (sweep_.budget.time && spent() >= 1 && !rows_.empty()) return std::nullopt;
    Pace pace = first_pace();
    for (const Row& other : rows_) {
      if (!other.time || (pace.give_up && hopeless * other.time->median >= pace.give_up->count()))
        continue;
      if (are_rivals(row, other, tuning_)) pace.give_up = Seconds(hopeless * other.time->median);
    }
    return pace;
  }

  const Sweep& sweep_;
  const DeviceInfo& device_;
  Runner& runner_;
  const std::vector<Row>& rows_;
  const results::Tuning& tuning_;
  std::set<Point> tried_;
  Stopwatch watch_;
};

void warn_of_disputes(results::Document& document) {
  for (const results::Rivals& job : disputes_in(document)) {
    for (const Row* row : job) {
      auto& warnings =
          document.results[static_cast<std::size_t>(row - document.results.data())].warnings;
      if (std::ranges::count(warnings, dispute_warning) == 0)
        warnings.emplace_back(dispute_warning);
    }
  }
}

}  // namespace

bool tune(const Sweep& sweep, const DeviceInfo& device, Runner& runner) {
  Tuner tuner(sweep, device, runner);
  const bool has_finals = sweep.budget || sweep.first_time < runner.options().min_time;
  const bool ended = (sweep.budget ? tuner.search() : tuner.try_all()) && tuner.unify_clocks() &&
                     (!has_finals || (tuner.measure_finalists() && tuner.unify_clocks()));
  warn_of_disputes(runner.document);
  results::Tuning& tuning = *runner.document.tuning;
  tuning.rankings = rankings_of(runner.document.results, tuning);
  return ended;
}

}  // namespace kerngauge::run
