#include "report/compare/comparison.hpp"

#include <fmt/format.h>

#include <map>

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

}  // namespace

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
  if (!documents.after->complete && !unpaired.before.empty())
    return "the new run was cut short, and lacks rows";
  return std::nullopt;
}

bool Comparison::passes() const {
  return !gap() && count(Outcome::broken) + count(Outcome::worse) == 0;
}

Comparison compare(Both<std::string> names, const results::Document& before,
                   const results::Document& after, double threshold) {
  Pairing pairing = pair_up(before, after);
  Comparison comparison{.names = std::move(names),
                        .documents = {&before, &after},
                        .threshold = threshold,
                        .set_up = set_up_of({&before, &after}, pairing),
                        .unpaired = std::move(pairing.unpaired)};
  for (const auto& rows : pairing.rows)
    comparison.changes.push_back(change_in(rows, before.seed == after.seed, threshold));
  return comparison;
}

}  // namespace kerngauge::report
