#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "report/cells.hpp"
#include "report/terminal.hpp"
#include "run/plan.hpp"

namespace kerngauge::cli {
namespace {

std::string axes_text(const suites::Benchmark& benchmark, const DeviceInfo& device) {
  const results::Params defaults = run::default_params(benchmark, device);
  std::vector<std::string> parts;
  for (const suites::Axis& axis : benchmark.axes) {
    if (!axis.exists_on(device)) continue;
    const results::Value* value = results::find(defaults, axis.name);
    std::string part = value == nullptr ? fmt::format("[{}]", axis.name)
                                        : axis.name + "=" + report::value_text(axis.name, *value);
    for (const std::string& word : axis.words) {
      if (value == nullptr || *value != results::Value(word)) part += "|" + word;
    }
    if (!axis.form.empty()) part += "|" + axis.form;
    parts.push_back(part);
  }
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace

ExitStatus list_command(const suites::Catalog& catalog, const Arguments& arguments) {
  std::vector<std::string> patterns = arguments.patterns;
  if (patterns.empty())
    std::ranges::transform(catalog, std::back_inserter(patterns), &suites::Benchmark::name);
  const run::Benchmarks benchmarks = run::select_benchmarks(catalog, patterns);
  for (const DeviceInfo& device : run::select_devices(arguments.devices)) {
    fmt::print("Axes with their defaults on {}; one in brackets is tuned unless it is set.\n",
               device.id);
    for (const suites::Benchmark* benchmark : benchmarks) {
      fmt::print("{}", report::wrapped(fmt::format("{:27} ", benchmark->name),
                                       benchmark->summary + "\n" + axes_text(*benchmark, device)));
    }
  }
  return all_well;
}

}  // namespace kerngauge::cli
