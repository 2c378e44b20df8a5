#include "report/health/vitals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/health/thresholds.hpp"

namespace kerngauge::report {
namespace {

using Findings = std::vector<results::Finding>;

std::string counted(std::uint64_t count, const char* thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

void add_memory_faults(const results::Vitals& vitals, Findings& findings) {
  using enum results::Verdict;
  const auto add = [&](results::Verdict verdict, std::optional<std::uint64_t> count,
                       const char* kind, const char* when) {
    if (count > 0U)
      findings.push_back({verdict, "ecc", fmt::format("{} {}", counted(*count, kind), when)});
  };
  add(fail, vitals.uncorrected_errors, "uncorrected ECC error", "during the check");
  add(warn, vitals.corrected_errors, "corrected ECC error", "during the check");
  add(warn, vitals.earlier_uncorrected_errors, "uncorrected ECC error",
      "before the check, since the driver was loaded");
  if (vitals.remapping_failed == true)
    findings.push_back({fail, "ecc", "a faulty row of memory could not be replaced"});
  if (vitals.remapping_pending == true)
    findings.push_back({warn, "ecc", "a faulty row of memory waits for a reset to be replaced"});
}

void add_throttles(const results::Vitals& vitals, Findings& findings) {
  using enum results::Verdict;
  for (const auto& [cause, share] : vitals.throttles) {
    const auto* rule = std::ranges::find(throttle_rules, cause, &ThrottleRule::cause);
    if (rule == throttle_rules.end() || share <= rule->warn) continue;
    findings.push_back({share > rule->fail ? fail : warn, "throttled",
                        fmt::format("throttled by {} in {:.3g}% of the soak; {}", cause,
                                    100 * share, rule->advice)});
  }
  if (vitals.power_cap &&
      *vitals.power_cap < least_power_cap * vitals.default_power_cap.value_or(0)) {
    findings.push_back({warn, "throttled",
                        fmt::format("the power cap is set to {:.0f} W, and its default is {:.0f} W",
                                    *vitals.power_cap, *vitals.default_power_cap)});
  }
}

void add_link_faults(const results::Vitals& vitals, Findings& findings) {
  if (vitals.pcie_lanes && vitals.pcie_lanes < vitals.pcie_most_lanes) {
    findings.push_back(
        {results::Verdict::warn, "link",
         fmt::format("the PCIe link is narrowed to x{} from x{}; check the slot and any riser",
                     *vitals.pcie_lanes, *vitals.pcie_most_lanes)});
  }
  if (vitals.pcie_generation && vitals.pcie_generation < vitals.pcie_most_generation) {
    findings.push_back(
        {results::Verdict::warn, "link",
         fmt::format("under load the link stays at PCIe {}.0, and both ends can do {}.0",
                     *vitals.pcie_generation, *vitals.pcie_most_generation)});
  }
}

}  // namespace

Findings findings_in(const results::Vitals& vitals) {
  Findings findings;
  add_memory_faults(vitals, findings);
  add_throttles(vitals, findings);
  add_link_faults(vitals, findings);
  if (vitals.other_processes > 0U) {
    const unsigned count = *vitals.other_processes;
    findings.push_back({results::Verdict::warn, "shared",
                        fmt::format("{} other {} this device, and may have slowed it", count,
                                    count == 1 ? "process uses" : "processes use")});
  }
  return findings;
}

std::string vitals_text(const results::Vitals& vitals) {
  std::vector<std::string> parts;
  std::vector<const char*> unread;
  const auto add = [&](const auto& reading, const char* subject, const auto& words) {
    if (reading) parts.push_back(words(*reading));
    if (!reading) unread.push_back(subject);
  };
  add(vitals.most_celsius, "temperature",
      [](double most) { return fmt::format("up to {:.0f} C", most); });
  add(vitals.most_watts, "power", [&](double most) {
    return fmt::format(
        "peaks of {:.0f} W{}", most,
        vitals.power_cap ? fmt::format(", the mean capped at {:.0f}", *vitals.power_cap) : "");
  });
  add(vitals.pcie_lanes, "PCIe", [](unsigned lanes) { return fmt::format("PCIe x{}", lanes); });
  add(vitals.uncorrected_errors, "ECC", [&](std::uint64_t errors) {
    return counted(errors + vitals.corrected_errors.value_or(0), "ECC error");
  });
  if (!vitals.other_processes) unread.push_back("other processes");
  if (!unread.empty()) parts.push_back(fmt::format("not read: {}", fmt::join(unread, ", ")));
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace kerngauge::report
