#include "results/merging.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "results/grouping.hpp"

namespace kerngauge::results {
namespace {

using Name = std::pair<std::string, std::string>;

/// A verdict stands on its own rows, so a device that has one takes in no others.
bool can_be_one(const Device& a, const Device& b) {
  const auto set_up = [](const Device& device) {
    return std::tie(device.name, device.driver, device.compiler, device.uuid, device.compute_units,
                    device.clock_hz, device.memory_bytes);
  };
  return !a.health && !b.health && set_up(a) == set_up(b);
}

std::set<Name> clashes_in(const std::vector<Part>& parts) {
  std::set<Name> clashes;
  std::map<Name, std::vector<std::pair<const Device*, Rows>>> by_name;
  for (const Part& part : parts) {
    auto rows = rows_by_device(part.document);
    for (std::size_t i = 0; const Device& device : part.document.devices)
      by_name[{device.host, device.id}].emplace_back(&device, std::move(rows[i++]));
  }
  for (const auto& [name, all] : by_name) {
    if (all.size() == 1) continue;
    std::set<std::string> cases;
    for (const auto& [device, rows] : all) {
      const auto repeats = [&](const Row* row) {
        return !cases.insert(case_of(*row, DefaultSizes::count)).second;
      };
      if (!can_be_one(*all[0].first, *device) || std::ranges::any_of(rows, repeats))
        clashes.insert(name);
    }
  }
  return clashes;
}

/// Runs of one spec stay a sweep. Its rankings were each of one run, so they go.
std::optional<Tuning> shared_tuning(const std::vector<Part>& parts) {
  std::optional<Tuning> shared = parts.at(0).document.tuning;
  for (const Part& part : parts) {
    const std::optional<Tuning>& own = part.document.tuning;
    if (!shared || !own || own->fingerprint != shared->fingerprint ||
        own->objective != shared->objective)
      return std::nullopt;
  }
  shared->rankings.clear();
  return shared;
}

}  // namespace

Document merged(std::vector<Part> parts) {
  if (parts.size() == 1) return std::move(parts[0].document);
  const std::set<Name> clashes = clashes_in(parts);
  const Document& first = parts.at(0).document;
  Document all{.version = first.version,
               .command = first.command,
               .seed = first.seed,
               .started = first.started,
               .complete = true,
               .tuning = shared_tuning(parts)};
  std::size_t count = 0;
  for (const Part& part : parts) count += part.document.results.size();
  all.results.reserve(count);
  std::set<Name> listed;
  std::map<std::string, unsigned> uses;
  for (auto& [label, document] : parts) {
    const unsigned use = ++uses[label];
    const std::string mark =
        use == 1 ? fmt::format(" ({})", label) : fmt::format(" ({}, {})", label, use);
    for (Device& device : document.devices) {
      if (clashes.contains({device.host, device.id})) {
        device.machine = device.machine.value_or(device.host);
        device.host += mark;
      }
      if (listed.emplace(device.host, device.id).second) all.devices.push_back(std::move(device));
    }
    for (Row& row : document.results) {
      if (clashes.contains({row.host, row.device})) row.host += mark;
      all.results.push_back(std::move(row));
    }
    all.complete &= document.complete;
    all.has_mixed_seeds |= document.has_mixed_seeds || document.seed != all.seed;
    document.results = std::vector<Row>();
  }
  return all;
}

Document gathered(std::vector<Document> documents) {
  std::vector<Part> parts;
  std::map<std::pair<Name, std::string>, std::uint64_t> counts;
  for (Document& document : documents) {
    for (Row& row : document.results) {
      const std::uint64_t nth =
          ++counts[{{row.host, row.device}, case_of(row, DefaultSizes::count)}];
      if (nth > 1) row.params.emplace_back("nth", nth);
    }
    parts.push_back({"result", std::move(document)});
  }
  return merged(std::move(parts));
}

}  // namespace kerngauge::results
