#include "report/compare/pairing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <unordered_set>

#include "report/compare/best.hpp"

namespace kerngauge::report {
namespace {

using results::DefaultSizes;
using results::Row;
using results::Rows;

template <class T>
using Sides = Both<std::vector<const T*>>;
template <class T>
using Pairs = std::vector<Both<const T*>>;

/// Hands each group with equal keys to `join`, and takes what that has paired out of `open`.
template <class T>
void pair_by(Sides<T>& open, Pairs<T>& pairs, const auto& key_of, const auto& join) {
  if (open.before.empty() || open.after.empty()) return;
  std::map<std::string, Sides<T>> groups;
  for (const T* item : open.before) groups[key_of(*item)].before.push_back(item);
  for (const T* item : open.after) groups[key_of(*item)].after.push_back(item);
  const std::size_t known = pairs.size();
  for (auto& [key, group] : groups) {
    if (!group.before.empty() && !group.after.empty()) join(group, pairs);
  }
  Both<std::unordered_set<const T*>> taken;
  for (const auto& [before, after] : std::span(pairs).subspan(known)) {
    taken.before.insert(before);
    taken.after.insert(after);
  }
  std::erase_if(open.before, [&](const T* item) { return taken.before.contains(item); });
  std::erase_if(open.after, [&](const T* item) { return taken.after.contains(item); });
}

/// Each new one gets an old one, and the old ones are used again if there are too few.
template <class T>
void in_turn(Sides<T>& group, Pairs<T>& pairs) {
  for (std::size_t i = 0; i < group.after.size(); ++i)
    pairs.push_back({group.before[i % group.before.size()], group.after[i]});
}

template <class T>
void from_only_one(Sides<T>& group, Pairs<T>& pairs) {
  if (group.before.size() == 1) in_turn(group, pairs);
}

Pairs<results::Device> pair_devices(Sides<results::Device> open) {
  using results::Device;
  // The order in which old runs were merged must not choose among them.
  std::ranges::sort(open.before, {},
                    [](const Device* device) { return std::tie(device->host, device->id); });
  const std::vector<const Device*> all_old = open.before;
  Pairs<Device> pairs;
  pair_by(
      open, pairs, [](const Device& device) { return device.id + '\n' + device.host; },
      in_turn<Device>);
  pair_by(open, pairs, results::model_of, in_turn<Device>);
  // A fleet that has grown: its new devices are held against those that are spoken for.
  Sides<Device> newcomers{all_old, open.after};
  pair_by(newcomers, pairs, results::model_of, in_turn<Device>);
  open.after = newcomers.after;
  pair_by(open, pairs, [](const Device& device) { return device.id; }, from_only_one<Device>);
  if (pairs.empty())
    pair_by(open, pairs, [](const Device& /*device*/) { return ""; }, from_only_one<Device>);
  return pairs;
}

std::set<std::string> axes_in(const Rows& rows) {
  std::set<std::string> axes;
  for (const Row* row : rows) {
    for (const auto& [axis, value] : row->params) axes.insert(axis);
  }
  return axes;
}

void pair_one_benchmark(Sides<Row>& open, Pairs<Row>& pairs) {
  const Both<std::set<std::string>> axes{axes_in(open.before), axes_in(open.after)};
  const auto shared = [&](const std::string& axis) {
    return axes.before.contains(axis) && axes.after.contains(axis);
  };
  // An axis that the other side lacks was, there, as its default is here.
  const auto keep_plainest = [&](Rows& rows) {
    const auto choices = [&](const Row* row) {
      return std::ranges::count_if(row->params, [&](const auto& param) {
        return !shared(param.first) && !is_default(*row, param.first);
      });
    };
    const auto fewest = choices(std::ranges::min(rows, {}, choices));
    std::erase_if(rows, [&](const Row* row) { return choices(row) > fewest; });
  };
  const auto plainest = [&](Sides<Row>& group, Pairs<Row>& found) {
    keep_plainest(group.before);
    keep_plainest(group.after);
    from_only_one(group, found);
  };
  pair_by(
      open, pairs, [](const Row& row) { return case_of(row, DefaultSizes::count); }, in_turn<Row>);
  for (const auto sizes : {DefaultSizes::count, DefaultSizes::blank})
    pair_by(open, pairs, [&](const Row& row) { return case_of(row, sizes, shared); }, plainest);
}

Pairs<Row> pair_rows(Sides<Row> open) {
  Pairs<Row> pairs;
  pair_by(open, pairs, [](const Row& row) { return row.benchmark; }, pair_one_benchmark);
  return pairs;
}

/// One long baseline may serve a whole fleet, whose devices all have the same few rows.
class RowPairer {
 public:
  void add(const Rows& before, const Rows& after, Pairs<Row>& pairs) {
    if (before.size() <= 2 * after.size()) {
      std::ranges::copy(pair_rows({before, after}), std::back_inserter(pairs));
      return;
    }
    std::string cases;
    for (const Row* row : after)
      cases += fmt::format("{}\t{}\t", case_of(*row, DefaultSizes::count),
                           fmt::join(row->defaults, " "));
    const auto [known, is_new] = places_.try_emplace({before[0], std::move(cases)});
    if (is_new) {
      for (const auto& pair : pair_rows({before, after}))
        known->second.emplace_back(pair.before,
                                   std::ranges::lower_bound(after, pair.after) - after.begin());
    }
    for (const auto& [old_row, place] : known->second) pairs.push_back({old_row, after[place]});
  }

 private:
  std::map<std::pair<const Row*, std::string>, std::vector<std::pair<const Row*, std::size_t>>>
      places_;
};

/// The rows of each device that has any, and those devices.
struct Side {
  Side(const results::Document& document, const results::Tuning* tuning) {
    auto all = rows_by_device(document);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].empty()) continue;
      rows[devices.emplace_back(&document.devices[i])] =
          tuning != nullptr ? best_rows(all[i], *tuning) : std::move(all[i]);
    }
  }

  std::vector<const results::Device*> devices;
  std::map<const results::Device*, Rows> rows;
};

Rows left_over(const Side& all, const Pairs<Row>& pairs, const Row* Both<const Row*>::* side) {
  std::unordered_set<const Row*> taken;
  for (const auto& pair : pairs) taken.insert(pair.*side);
  Rows rows;
  for (const auto& [device, own] : all.rows)
    std::ranges::remove_copy_if(own, std::back_inserter(rows),
                                [&](const Row* row) { return taken.contains(row); });
  std::ranges::sort(rows);
  return rows;
}

}  // namespace

Pairing pair_up(const results::Document& before, const results::Document& after,
                const std::optional<Both<const results::Tuning*>>& tunings) {
  const Both<Side> sides{Side(before, tunings ? tunings->before : nullptr),
                         Side(after, tunings ? tunings->after : nullptr)};
  Pairing pairing{.devices = pair_devices({sides.before.devices, sides.after.devices})};
  std::ranges::sort(pairing.devices, {}, &Both<const results::Device*>::after);
  RowPairer pairer;
  for (const auto& [old_device, new_device] : pairing.devices) {
    const Both<const Rows&> rows{sides.before.rows.at(old_device), sides.after.rows.at(new_device)};
    if (tunings) {
      std::ranges::copy(pair_best({rows.before, rows.after}, *tunings),
                        std::back_inserter(pairing.rows));
    } else {
      pairer.add(rows.before, rows.after, pairing.rows);
    }
  }
  std::ranges::sort(pairing.rows, {}, &Both<const Row*>::after);
  pairing.unpaired = {left_over(sides.before, pairing.rows, &Both<const Row*>::before),
                      left_over(sides.after, pairing.rows, &Both<const Row*>::after)};
  return pairing;
}

}  // namespace kerngauge::report
