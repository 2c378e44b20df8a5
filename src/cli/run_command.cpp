#include "cli/showing.hpp"

namespace kerngauge::cli {

ExitStatus run_command(const suites::Catalog& catalog, const Arguments& arguments) {
  check_options(arguments.options);
  Outputs outputs(arguments);
  const run::Benchmarks benchmarks = run::select_benchmarks(catalog, arguments.patterns);
  const std::vector<DeviceInfo> devices = run::select_devices(arguments.devices);
  const run::Plan plan = run::plan_for_patterns(benchmarks, arguments.patterns, devices,
                                                arguments.settings, arguments.full);
  std::size_t total = 0;
  for (const auto& part : plan) total += part.rows.size();
  return show_run(arguments, outputs, total, [&](const run::Observer& observer) {
    run::Runner runner(measure::begin_document(devices, arguments.options, arguments.typed),
                       arguments.options, observer);
    runner.document.complete = std::ranges::all_of(
        plan, [&](const run::DevicePlan& part) { return runner.measure(part.device, part.rows); });
    return std::move(runner.document);
  });
}

}  // namespace kerngauge::cli
