#include "cli/checking.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "cli/showing.hpp"
#include "report/health/text.hpp"
#include "report/health/verdict.hpp"
#include "results/reading.hpp"

namespace kerngauge::cli {

std::optional<results::Document> known_good(const Arguments& arguments) {
  if (arguments.inputs.empty()) return std::nullopt;
  results::Document good = results::read_results(arguments.inputs[0]);
  if (std::ranges::none_of(good.results, results::is_measured))
    throw InvalidArgument(
        fmt::format("'{}' has no measured row to check against", arguments.inputs[0]));
  return good;
}

ExitStatus conclude_check(results::Document document, const std::optional<results::Document>& good,
                          const Outputs& outputs) {
  for (results::Device& device : document.devices) {
    if (!device.health) device.health.emplace();
  }
  report::judge(document, good ? &*good : nullptr);
  const bool written =
      show_whole(document, outputs, document.devices.size() <= report::most_devices_shown);
  return written && !report::any_device_fails(document) ? all_well : failed;
}

}  // namespace kerngauge::cli
