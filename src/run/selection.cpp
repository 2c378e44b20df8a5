#include "run/selection.hpp"

#include <fnmatch.h>

#include <array>
#include <kerngauge/error.hpp>
#include <map>
#include <utility>

#include "device/registry.hpp"
#include "system/text.hpp"

namespace kerngauge::run {
namespace {

/// The whole name, the suite, and the name within the suite.
std::array<std::string, 3> spellings(const std::string& name) {
  const auto slash = name.find('/');
  return {name, name.substr(0, slash), name.substr(slash + 1)};
}

bool matches(const std::string& pattern, const suites::Benchmark& benchmark) {
  const std::string glob = system::lower_case(system::trimmed(pattern));
  const auto names = spellings(benchmark.name);
  if (benchmark.only_by_name && !glob.starts_with(names[1])) return false;
  return std::ranges::any_of(names, [&](const std::string& spelling) {
    return fnmatch(glob.c_str(), spelling.c_str(), 0) == 0;
  });
}

/// The fewest edits that turn `typed` into a part of `name`. Swapping two neighbours is one edit.
std::size_t distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> edits(name.size() + 1);
  std::vector<std::size_t> last;
  for (std::size_t t = 0; t < typed.size(); ++t) {
    const auto before_last = std::exchange(last, edits);
    ++edits[0];
    for (std::size_t i = 1; i <= name.size(); ++i) {
      edits[i] = std::min(
          {last[i - 1] + (typed[t] == name[i - 1] ? 0 : 1), last[i] + 1, edits[i - 1] + 1});
      if (t > 0 && i > 1 && typed[t] == name[i - 2] && typed[t - 1] == name[i - 1]) {
        edits[i] = std::min(edits[i], before_last[i - 2] + 1);
      }
    }
  }
  return std::ranges::min(edits);
}

std::vector<std::string> nearest_names(const suites::Catalog& catalog, const std::string& pattern) {
  std::map<std::size_t, std::vector<std::string>> by_distance;
  for (const auto& benchmark : catalog) {
    by_distance[distance(system::lower_case(pattern), benchmark.name)].push_back(benchmark.name);
  }
  auto& names = by_distance.begin()->second;
  names.resize(std::min<std::size_t>(names.size(), 3));
  return names;
}

}  // namespace

Benchmarks select_benchmarks(const suites::Catalog& catalog,
                             const std::vector<std::string>& patterns) {
  for (const auto& pattern : patterns) {
    if (std::ranges::any_of(catalog, std::bind_front(matches, pattern))) continue;
    throw InvalidArgument(
        fmt::format("no benchmark matches '{}'; nearest: {}. `kerngauge list` has all", pattern,
                    fmt::join(nearest_names(catalog, pattern), ", ")));
  }
  Benchmarks selected;
  for (const auto& benchmark : catalog) {
    const auto selects = [&](const std::string& pattern) { return matches(pattern, benchmark); };
    if (patterns.empty() ? !benchmark.only_by_name : std::ranges::any_of(patterns, selects))
      selected.push_back(&benchmark);
  }
  return selected;
}

bool is_named_exactly(const suites::Benchmark& benchmark,
                      const std::vector<std::string>& patterns) {
  const auto names = spellings(benchmark.name);
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const std::string word = system::lower_case(system::trimmed(pattern));
    return matches(pattern, benchmark) && (word == names[0] || word == names[2]);
  });
}

std::vector<DeviceInfo> select_devices(const std::vector<std::string>& ids) {
  if (ids.empty()) return {device::best_device()};
  std::vector<DeviceInfo> selected;
  for (const auto& id : ids) {
    const std::string plain = system::trimmed(id);
    const bool all = system::lower_case(plain) == "all";
    for (const auto& info : all ? devices() : std::vector{device::find_device(plain)}) {
      if (std::ranges::count(selected, info.id, &DeviceInfo::id) == 0) selected.push_back(info);
    }
  }
  return selected;
}

}  // namespace kerngauge::run
