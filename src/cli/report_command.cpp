#include "cli/showing.hpp"
#include "report/health/verdict.hpp"
#include "results/merging.hpp"
#include "results/reading.hpp"

namespace kerngauge::cli {

ExitStatus report_command(const Arguments& arguments) {
  const Outputs outputs(arguments);
  std::vector<results::Part> parts;
  for (const std::string& file : arguments.inputs)
    parts.push_back({file, results::read_results(file)});
  results::Document document = results::merged(std::move(parts));
  // One file keeps the verdicts that it was saved with.
  const bool was_judged = std::ranges::any_of(
      document.devices, [](const auto& device) { return device.health.has_value(); });
  if (arguments.inputs.size() > 1 || !was_judged) report::name_outliers(document);
  return show_whole(document, outputs, outputs.empty()) ? all_well : failed;
}

}  // namespace kerngauge::cli
