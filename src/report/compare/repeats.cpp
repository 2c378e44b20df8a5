#include "report/compare/repeats.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace kerngauge::report {
namespace {

using results::Device;
using results::Document;
using results::Row;
using results::Rows;

const std::string& machine_of(const Device& device) {
  return device.machine ? *device.machine : device.host;
}

/// Devices that can stand for each other, on whichever machine.
std::string kind_of(const Device& device) { return device.id + '\n' + model_of(device); }
std::string place_of(const Device& device) { return kind_of(device) + '\n' + machine_of(device); }

std::set<std::string> places_in(const Document& document) {
  std::set<std::string> places;
  for (const Device& device : document.devices) places.insert(place_of(device));
  return places;
}

/// Ranks that share a device disturb each other, and are no repeats.
Pooled::Groups groups_in(const Document& document, const auto& key_of) {
  std::map<std::string, std::size_t> known;
  Pooled::Groups groups;
  for (std::size_t i = 0; const Device& device : document.devices) {
    const std::string key = device.sharers ? place_of(device) + device.host : key_of(device);
    const auto [group, is_new] = known.try_emplace(key, groups.size());
    if (is_new) groups.emplace_back();
    groups[group->second].push_back(i++);
  }
  return groups;
}

/// The geometric mean, and the spread about it. Sorting keeps even the rounding free of the runs'
/// order.
std::pair<double, Spread> centre_of(std::vector<double> values) {
  std::ranges::sort(values);
  for (double& value : values) value = std::log(value);
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  Spread spread{static_cast<unsigned>(values.size())};
  for (const double value : values) spread.squares += (value - mean) * (value - mean);
  return {std::exp(mean), spread};
}

/// The least of these rows stands for them all. That is a failed one if any failed, so that no
/// repeat hides it; and otherwise the one with the least proof, and then the worst error.
auto standing_of(const Row* row) {
  const results::Accuracy* accuracy = row->accuracy ? &*row->accuracy : nullptr;
  return std::tuple(!has_failed(*row), !is_measured(*row), row->status == results::Status::ok,
                    !(row->time && row->time->is_profile),
                    accuracy != nullptr ? accuracy->bits : std::nullopt,
                    accuracy != nullptr ? -accuracy->max_ulp.value_or(0) : 0,
                    row->time ? row->time->median : 0, row->host);
}

std::pair<Row, Repeats> pooled_row(Rows rows, bool is_old) {
  // An old run that went wrong must not excuse the new one.
  const auto is_sound = [](const Row* row) {
    return is_measured(*row) && row->status == results::Status::ok;
  };
  if (is_old && std::ranges::any_of(rows, is_sound)) std::erase_if(rows, std::not_fn(is_sound));
  Row row = *std::ranges::min(rows, {}, standing_of);
  if (!is_measured(row) || rows.size() == 1) return {row, {}};
  std::vector<double> times;
  std::vector<double> energies;
  for (const Row* run : rows) {
    if (is_measured(*run)) times.push_back(run->time->median);
    if (is_measured(*run) && run->energy && run->energy->per_unit > 0) {
      energies.push_back(run->energy->per_unit);
      if (!row.energy || (row.energy->steady && !run->energy->steady)) row.energy = run->energy;
    }
  }
  Repeats repeats;
  double centre = 0;
  std::tie(centre, repeats.time) = centre_of(times);
  const double factor = centre / std::exchange(row.time->median, centre);
  for (auto* end : {&row.time->low, &row.time->high}) {
    if (*end) **end *= factor;
  }
  for (double& sample : row.time->samples) sample *= factor;
  row.rate->value /= factor;
  if (!energies.empty()) std::tie(row.energy->per_unit, repeats.energy) = centre_of(energies);
  return {row, repeats};
}

}  // namespace

Pooled::Pooled(const Document& whole, const Groups& groups, bool is_old) : whole_(whole) {
  if (groups.size() == whole.devices.size()) return;
  Document& pooled = pooled_.emplace(Document{.version = whole.version,
                                              .seed = whole.seed,
                                              .complete = whole.complete,
                                              .has_mixed_seeds = whole.has_mixed_seeds});
  const std::vector<Rows> by_device = rows_by_device(whole);
  std::set<std::pair<std::string, std::string>> names;
  for (const std::vector<std::size_t>& group : groups) {
    Device& device = pooled.devices.emplace_back(whole.devices[std::ranges::min(
        group, {}, [&](std::size_t i) { return whole.devices[i].host; })]);
    if (group.size() > 1) device.host = machine_of(device);
    while (!names.emplace(device.host, device.id).second)
      device.host += '\'';  // Its model has changed.
    std::map<std::string, Rows> by_case;
    std::vector<const Rows*> in_order;
    for (const std::size_t i : group) {
      for (const Row* row : by_device[i]) {
        Rows& rows = by_case[case_of(*row, results::DefaultSizes::count)];
        if (rows.empty()) in_order.push_back(&rows);
        rows.push_back(row);
      }
    }
    for (const Rows* rows : in_order) {
      auto [row, repeats] = pooled_row(*rows, is_old);
      row.host = device.host;
      pooled.results.push_back(std::move(row));
      repeats_.push_back(repeats);
    }
  }
}

Both<std::shared_ptr<const Pooled>> Pooled::of(Both<const Document*> documents) {
  const Both<std::set<std::string>> places{places_in(*documents.before),
                                           places_in(*documents.after)};
  std::set<std::string> moved;
  for (const Device& device : documents.after->devices) {
    if (!places.before.contains(place_of(device))) moved.insert(kind_of(device));
  }
  // Where each run gets another machine, as in CI, the old machines together are the yardstick.
  const auto old_key = [&](const Device& device) {
    const bool is_yardstick =
        moved.contains(kind_of(device)) && !places.after.contains(place_of(device));
    return is_yardstick ? kind_of(device) : place_of(device);
  };
  return {std::make_shared<Pooled>(*documents.before, groups_in(*documents.before, old_key), true),
          std::make_shared<Pooled>(*documents.after, groups_in(*documents.after, place_of), false)};
}

Repeats Pooled::repeats_of(const Row& row) const {
  return pooled_ ? repeats_[static_cast<std::size_t>(&row - pooled_->results.data())] : Repeats{};
}

}  // namespace kerngauge::report
