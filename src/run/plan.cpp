#include "run/plan.hpp"

#include <kerngauge/error.hpp>
#include <map>
#include <set>

#include "run/settings.hpp"
#include "system/quantities.hpp"
#include "system/text.hpp"

namespace kerngauge::run {
namespace {

using results::Params;
using results::Value;
using suites::Axis;
using suites::Benchmark;

/// The values typed for each axis.
using Settings = std::map<std::string, std::vector<std::string>>;

Settings parse_settings(const std::vector<std::string>& texts) {
  Settings settings;
  for (const std::string& text : texts) {
    const auto [axis, values] = parse_setting(text);
    auto& all = settings[system::lower_case(axis)];
    all.insert(all.end(), values.begin(), values.end());
  }
  return settings;
}

void check_axes_exist(const Settings& settings, const Benchmarks& benchmarks,
                      const std::vector<DeviceInfo>& devices, bool named) {
  std::set<std::string> names;
  for (const Benchmark* benchmark : benchmarks) {
    for (const Axis& axis : benchmark->axes) {
      const auto has_it = [&](const DeviceInfo& device) {
        return axis.exists_on(device) && (named || benchmark->runs_on(device));
      };
      if (std::ranges::any_of(devices, has_it)) {
        names.insert(axis.name);
      }
    }
  }
  for (const auto& [name, values] : settings) {
    if (names.contains(name)) continue;
    throw InvalidArgument(
        fmt::format("no selected benchmark has an axis '{}' on this device; the axes are {}", name,
                    fmt::join(names, ", ")));
  }
}

Value parse_value(const Benchmark& benchmark, const Axis& axis, const std::string& text) {
  const auto refusal = [&](const std::string& rule) {
    return InvalidArgument(fmt::format("{}={}: for {}, {} must be {}", axis.name, text,
                                       benchmark.name, axis.name, rule));
  };
  std::string word = system::lower_case(system::trimmed(text));
  if (std::ranges::count(axis.words, word) != 0) return word;
  if (axis.read) {
    try {
      return axis.read(word);
    } catch (const InvalidArgument& rule) {
      throw refusal(rule.what());
    }
  }
  const bool is_number = word.find_first_of("0123456789") == 0;
  if (!axis.words.empty() && (axis.most == 0 || !is_number)) {
    throw refusal(
        fmt::format("{}{}", fmt::join(axis.words, " or "), axis.most != 0 ? " or a number" : ""));
  }
  const std::uint64_t number = system::parse_size(text);
  if (number < axis.least) throw refusal(fmt::format("at least {}", axis.least));
  if (number > axis.most) throw refusal(fmt::format("at most {}", axis.most));
  if (number % axis.step != 0) throw refusal(fmt::format("a multiple of {}", axis.step));
  return number;
}

void check_row_count(std::size_t count) {
  if (count <= most_rows) return;
  throw InvalidArgument(fmt::format("that is more than {} rows; split the sweep", most_rows));
}

/// Every combination of the values set for this benchmark's axes.
std::vector<Params> combinations(const Benchmark& benchmark, const DeviceInfo& device,
                                 const Settings& settings) {
  std::vector<Params> all(1);
  for (const Axis& axis : benchmark.axes) {
    const auto setting = settings.find(axis.name);
    if (setting == settings.end() || !axis.exists_on(device)) continue;
    check_row_count(all.size() * setting->second.size());
    std::vector<Params> longer;
    for (const Params& start : all) {
      for (const std::string& text : setting->second) {
        longer.emplace_back(start).emplace_back(axis.name, parse_value(benchmark, axis, text));
      }
    }
    all = std::move(longer);
  }
  return all;
}

/// What the user set comes first, then what the sweep varies, then the defaults.
results::Row make_row(const Benchmark& benchmark, const DeviceInfo& device, const Params& set,
                      const Params& varied) {
  results::Row row{.benchmark = benchmark.name,
                   .host = measure::host_name(),
                   .device = device.id,
                   .traits = benchmark.traits,
                   .probes = benchmark.probes};
  for (const Axis& axis : benchmark.axes) {
    const Value* chosen = results::find(set, axis.name);
    if (chosen == nullptr) chosen = results::find(varied, axis.name);
    if (chosen != nullptr) {
      row.params.emplace_back(axis.name, *chosen);
    } else if (axis.fallback && axis.exists_on(device)) {
      row.params.emplace_back(axis.name, axis.fallback(device, row.params));
      row.defaults.push_back(axis.name);
    }
  }
  return row;
}

/// Without the rows that vary an axis which the device lacks.
std::vector<Params> wide_sweep(const Benchmark& benchmark, const DeviceInfo& device,
                               const Params& quick) {
  std::vector<Params> rows;
  if (benchmark.sweep) rows = benchmark.sweep(device, quick);
  for (const Axis& axis : benchmark.axes) {
    for (const Value& value : axis.wide) rows.push_back({{axis.name, value}});
    if (!axis.exists_on(device))
      std::erase_if(rows,
                    [&](const Params& row) { return results::find(row, axis.name) != nullptr; });
  }
  return rows;
}

std::vector<results::Row> rows_of(const Benchmark& benchmark, const DeviceInfo& device,
                                  const Settings& settings, bool full, bool named) {
  std::vector<results::Row> rows;
  std::set<Params> seen;
  for (const Params& set : combinations(benchmark, device, settings)) {
    std::vector<Params> variations(1);
    const Params quick = make_row(benchmark, device, set, {}).params;
    if (benchmark.also_quick) {
      std::ranges::move(benchmark.also_quick(device, quick, named || full),
                        std::back_inserter(variations));
    }
    if (full && benchmark.runs_on(device))
      std::ranges::move(wide_sweep(benchmark, device, quick), std::back_inserter(variations));
    for (const Params& varied : variations) {
      results::Row row = make_row(benchmark, device, set, varied);
      if (seen.insert(row.params).second) rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace

Plan make_plan(const Benchmarks& benchmarks, const std::vector<DeviceInfo>& devices,
               const std::vector<std::string>& settings, bool full, bool named) {
  const Settings parsed = parse_settings(settings);
  Benchmarks chosen = benchmarks;
  if (!named && !full) std::erase_if(chosen, std::not_fn(&Benchmark::is_quick));
  check_axes_exist(parsed, chosen, devices, named);
  Plan plan;
  std::size_t count = 0;
  for (const DeviceInfo& device : devices) {
    auto& rows = plan.emplace_back(DevicePlan{.device = device}).rows;
    for (const Benchmark* benchmark : chosen) {
      if (!named && !benchmark->exists_on(device)) continue;
      auto own = rows_of(*benchmark, device, parsed, full, named);
      check_row_count(count += own.size());
      std::ranges::move(own, std::back_inserter(rows));
    }
  }
  return plan;
}

Plan plan_for_patterns(const Benchmarks& benchmarks, const std::vector<std::string>& patterns,
                       const std::vector<DeviceInfo>& devices,
                       const std::vector<std::string>& settings, bool full) {
  Plan whole = make_plan(benchmarks, devices, settings, full, !patterns.empty());
  Plan plan = whole;
  for (DevicePlan& part : plan) {
    for (const Benchmark* benchmark : benchmarks) {
      if (benchmark->exists_on(part.device) || is_named_exactly(*benchmark, patterns)) continue;
      std::erase_if(part.rows,
                    [&](const results::Row& row) { return row.benchmark == benchmark->name; });
    }
  }
  if (std::ranges::all_of(plan, [](const DevicePlan& part) { return part.rows.empty(); }))
    return whole;
  return plan;
}

Params default_params(const Benchmark& benchmark, const DeviceInfo& device) {
  return make_row(benchmark, device, {}, {}).params;
}

}  // namespace kerngauge::run
