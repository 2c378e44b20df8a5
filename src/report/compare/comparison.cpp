#include "report/compare/comparison.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>
#include <map>
#include <set>

#include "report/cells.hpp"
#include "results/ranking.hpp"

namespace kerngauge::report {
namespace {

using Facts = std::vector<std::pair<const char*, std::string>>;

Facts facts_of(const results::Document& document) {
  return {{"kerngauge", document.version},
          {"seed", fmt::to_string(document.seed)},
          {"run", document.complete ? "complete" : "not complete"}};
}

Facts facts_of(const results::Device& device) {
  const auto told = [](const auto& number, double unit, const char* form) {
    return number ? fmt::format(fmt::runtime(form), static_cast<double>(*number) / unit) : "";
  };
  return {{"host", device.host},
          {"device", fmt::format("{} {}", device.id, device.name)},
          {"driver", device.driver},
          {"compiler", device.compiler.value_or("")},
          {"clock", told(device.clock_hz, 1e6, "{:.0f} MHz")},
          {"compute units", told(device.compute_units, 1, "{:.0f}")},
          {"memory", told(device.memory_bytes, 0x1p30, "{:.1f} GiB")},
          {"memory speed", told(device.memory_bytes_per_s, 1e9, "{:.0f} GB/s")}};
}

/// A fleet's new driver is one difference, with all its devices.
std::vector<Difference> set_up_of(Both<const results::Document*> documents,
                                  const Pairing& pairing) {
  std::vector<Difference> differences;
  std::map<std::array<std::string, 3>, std::size_t> places;
  const auto add = [&](const Facts& before, const Facts& after, const results::Device* device) {
    for (std::size_t i = 0; i < before.size(); ++i) {
      const auto& [what, was] = before[i];
      const std::string& is = after[i].second;
      if (was == is || was.empty() || is.empty()) continue;
      const auto [place, is_new] = places.try_emplace({what, was, is}, differences.size());
      if (is_new) differences.push_back({what, {was, is}});
      if (device != nullptr) differences[place->second].devices.push_back(device);
    }
  };
  add(facts_of(*documents.before), facts_of(*documents.after), nullptr);
  for (const auto& [before, after] : pairing.devices)
    add(facts_of(*before), facts_of(*after), after);
  return differences;
}

/// An old row that was unsupported had no figures to lose, and a new run may well leave it out.
std::ptrdiff_t supported_among(const results::Rows& rows) {
  return std::ranges::count_if(
      rows, [](const results::Row* row) { return row->status != results::Status::unsupported; });
}

std::vector<const results::Device*> vanished_from(const results::Document& before,
                                                  const Pairing& pairing) {
  std::set<const results::Device*> paired;
  for (const auto& pair : pairing.devices) paired.insert(pair.before);
  const std::vector<results::Rows> rows = rows_by_device(before);
  std::vector<const results::Device*> vanished;
  for (std::size_t i = 0; const results::Device& device : before.devices) {
    if (supported_among(rows[i++]) != 0 && !paired.contains(&device)) vanished.push_back(&device);
  }
  return vanished;
}

bool is_profiled(const results::Row* row) { return row->time && row->time->is_profile; }

const results::Tuning* tuning_of(const results::Document& document, const std::string& name) {
  if (!document.tuning)
    throw InvalidArgument(fmt::format(
        "--best takes sweeps of `kerngauge kernel`, each of one spec, and '{}' is none", name));
  return &*document.tuning;
}

}  // namespace

std::vector<std::string> Comparison::omissions() const {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> all;
  for (const results::Device* device :
       std::span(vanished).first(std::min(vanished.size(), most_named)))
    all.push_back("the vanished device " +
                  device_label(device->host, device->id, has_several_hosts(*documents.before)));
  if (vanished.size() > most_named)
    all.push_back(fmt::format("{} more vanished devices", vanished.size() - most_named));
  const auto add = [&](const char* form, std::ptrdiff_t count) {
    if (count > 0)
      all.push_back(
          fmt::format(fmt::runtime(form), fmt::format("{} row{}", count, count == 1 ? "" : "s")));
  };
  add("{} only in the old run", supported_among(unpaired.before));
  add("{} only in the new run", std::ssize(unpaired.after));
  const auto rows_that = [&](const auto& holds) {
    return std::ranges::count_if(changes, [&](const RowChange& change) {
      return holds(change, *change.rows.before, *change.rows.after);
    });
  };
  using Row = const results::Row&;
  // A row that neither run supports has nothing to compare.
  add("{} with no figures in a run",
      rows_that([](const RowChange& change, Row /*before*/, Row after) {
        return !change.time && change.outcome != Outcome::broken &&
               (change.outcome != Outcome::unmeasured || is_measured(after));
      }));
  add("the energy of {}", rows_that([](const RowChange& change, Row before, Row after) {
        return change.time && !change.energy && (before.energy || after.energy);
      }));
  add("the error of {}", rows_that([](const RowChange& change, Row before, Row after) {
        return change.time && !change.error &&
               before.accuracy.has_value() != after.accuracy.has_value();
      }));
  return all;
}

std::size_t Comparison::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(changes, outcome, &RowChange::outcome));
}

std::optional<std::string> Comparison::gap() const {
  if (changes.empty()) return "nothing is shared";
  if (std::ranges::none_of(changes,
                           [](const RowChange& change) { return is_measured(*change.rows.after); }))
    return "no shared row has new figures";
  if (std::ranges::any_of(unpaired.after, [](const results::Row* row) { return has_failed(*row); }))
    return "a row that is only in the new run is wrong or has failed";
  if (!documents.after->complete && supported_among(unpaired.before) != 0)
    return "the new run was cut short, and lacks rows";
  if (std::ranges::any_of(changes, [](const RowChange& change) {
        return is_profiled(change.rows.before) || is_profiled(change.rows.after);
      }))
    return "a run was made with --profile, whose times are not measurements";
  if (has_dispute) return "a job has no best, because its configurations have different answers";
  if (is_strict && !omissions().empty()) return "--strict asks for everything to be compared";
  return std::nullopt;
}

bool Comparison::passes() const {
  return !gap() && count(Outcome::broken) + count(Outcome::worse) == 0;
}

Comparison compare(Both<std::string> names, const results::Document& before,
                   const results::Document& after, double threshold, bool of_best) {
  std::optional<Both<const results::Tuning*>> tunings;
  if (of_best) tunings = {tuning_of(before, names.before), tuning_of(after, names.after)};
  const auto pools = Pooled::of({&before, &after});
  const Both<const results::Document*> documents{&pools.before->document(),
                                                 &pools.after->document()};
  Pairing pairing = pair_up(*documents.before, *documents.after, tunings);
  Comparison comparison{
      .names = std::move(names),
      .pools = pools,
      .documents = documents,
      .threshold = threshold,
      .set_up = set_up_of(documents, pairing),
      .unpaired = std::move(pairing.unpaired),
      .vanished = vanished_from(*documents.before, pairing),
      .is_of_best = of_best,
      .has_dispute = of_best && (!disputes_in(before).empty() || !disputes_in(after).empty())};
  const bool same_seed =
      before.seed == after.seed && !before.has_mixed_seeds && !after.has_mixed_seeds;
  for (const auto& rows : pairing.rows) {
    const Both<Repeats> repeats{pools.before->repeats_of(*rows.before),
                                pools.after->repeats_of(*rows.after)};
    comparison.changes.push_back(change_in(rows, repeats, same_seed, threshold));
    comparison.changes.back().is_of_best = of_best;
  }
  return comparison;
}

}  // namespace kerngauge::report
