#include "report/health/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "report/cells.hpp"
#include "report/health/vitals.hpp"
#include "report/terminal.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {

std::vector<Standing> standings_in(const results::Document& document) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> slow;
  for (const results::Outlier& outlier : document.outliers)
    slow[{outlier.host, outlier.device}].push_back(outlier_text(outlier));
  const bool with_host = has_several_hosts(document);
  std::vector<Standing> standings;
  for (const results::Device& device : document.devices) {
    Standing standing{
        &device, results::Verdict::warn, "SLOW",
        fmt::format("{}  {}", device_label(device.host, device.id, with_host), device.name)};
    if (device.health) {
      standing.verdict = device.health->verdict;
      standing.word = name_of(standing.verdict);
      for (const auto& finding : device.health->findings) standing.reasons.push_back(finding.text);
    } else {
      standing.reasons = std::move(slow[{device.host, device.id}]);
    }
    const bool among_few = device.health && document.devices.size() <= most_devices_shown;
    if (among_few || !standing.reasons.empty()) standings.push_back(std::move(standing));
  }
  std::ranges::stable_sort(standings, {}, &Standing::verdict);
  return standings;
}

std::string outlier_text(const results::Outlier& outlier) {
  const results::Row row{
      .benchmark = outlier.benchmark, .params = outlier.params, .defaults = outlier.defaults};
  return fmt::format("an outlier: {} runs at {}, and the median of {} like devices is {}",
                     row_text(row), rate_text(outlier.rate, outlier.unit), outlier.devices,
                     rate_text(outlier.typical, outlier.unit));
}

std::string verdicts_text(const results::Document& document) {
  std::vector<std::string> parts;
  for (const results::Verdict verdict : results::verdicts) {
    const auto count = std::ranges::count_if(document.devices, [&](const results::Device& device) {
      return device.health && device.health->verdict == verdict;
    });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string health_lines(const results::Document& document, bool colour) {
  constexpr std::array tones{Tone::good, Tone::doubtful, Tone::bad};
  std::string text;
  for (const Standing& standing : standings_in(document)) {
    text += painted(colour, tones[static_cast<std::size_t>(standing.verdict)], standing.word);
    text += wrapped("      ", standing.device).substr(standing.word.size());
    for (const std::string& reason : standing.reasons) text += wrapped("      - ", reason);
    if (const auto& health = standing.of->health)
      text += painted(colour, Tone::faint, wrapped("      ", vitals_text(health->vitals)));
  }
  if (const std::string tally = verdicts_text(document);
      !tally.empty() && document.devices.size() > 1)
    text += tally + ".\n";
  return text.empty() ? text : "\n" + text;
}

}  // namespace kerngauge::report
