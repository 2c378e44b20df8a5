#include "report/health/verdict.hpp"

#include <fmt/format.h>

#include <map>

#include "report/cells.hpp"
#include "report/health/norms.hpp"
#include "report/health/text.hpp"
#include "report/health/thresholds.hpp"
#include "report/health/vitals.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {
namespace {

using results::Finding;
using results::Verdict;

/// A saved row keeps these facts only in the words of its warnings.
bool warns_of(const results::Row& row, const char* words) {
  return std::ranges::any_of(row.warnings, [&](const std::string& warning) {
    return warning.find(words) != std::string::npos;
  });
}

Finding against_limit(const results::Row& row) {
  // A path that is known to be slower says nothing by its share.
  if (!row.rate->limit || warns_of(row, "tcgen05")) return {Verdict::pass};
  const double share = row.rate->value / *row.rate->limit;
  const bool on_tensors = row.benchmark.find("tensor") != std::string::npos;
  const bool capped = on_tensors || (row.rate->unit == "op/s" && warns_of(row, "the power cap"));
  Verdict verdict = (capped ? of_limit_when_capped : of_limit).verdict_at(share);
  if (is_link(row)) {
    // The host's other users only slow a transfer, so the fastest tells what the link can do.
    const auto& samples = row.time->samples;
    const double fastest = samples.empty() ? row.time->median : std::ranges::min(samples);
    verdict = of_link_limit.verdict_at(share * row.time->median / fastest);
  }
  return {verdict, "slow",
          fmt::format("{} runs at {}, {:.0f}% of its limit of {}", row_text(row), rate_text(row),
                      100 * share, rate_text(*row.rate->limit, row.rate->unit))};
}

Finding against_good(const results::Row& row, const results::Outlier& held) {
  return {held.verdict, "slow",
          fmt::format("{} runs at {}, {:.0f}% of the known-good {}", row_text(row), rate_text(row),
                      100 * held.rate / held.typical, rate_text(held.typical, held.unit))};
}

Finding without_figures(const results::Row& row) {
  const auto text = [&](const char* what) {
    return fmt::format("{} {}: {}", row_text(row), what, row.message.value_or(""));
  };
  if (row.status == results::Status::wrong)
    return {Verdict::fail, "wrong", text("gave wrong results")};
  if (row.status == results::Status::error) return {Verdict::fail, "error", text("failed")};
  return {Verdict::warn, "incomplete", text("did not run")};
}

std::vector<Finding> findings_in(const results::Device& device, const results::Rows& rows,
                                 const std::optional<Norms>& good) {
  std::vector<Finding> findings;
  bool has_twin = false;
  for (const results::Row* row : rows) {
    const auto held = good ? good->hold(device, *row) : std::nullopt;
    has_twin |= held.has_value();
    if (!is_measured(*row)) {
      findings.push_back(without_figures(*row));
    } else if (tells_speed(device, *row)) {
      findings.push_back(held ? against_good(*row, *held) : against_limit(*row));
    }
  }
  const bool ran = std::ranges::any_of(
      rows, [](const auto* row) { return row->status != results::Status::unsupported; });
  if (!ran) findings.push_back({Verdict::fail, "incomplete", "nothing was measured"});
  if (good && !has_twin &&
      std::ranges::any_of(rows, [](const auto* row) { return is_measured(*row); })) {
    findings.push_back(
        {Verdict::warn, "reference",
         "the known-good run has no like device, so rates were held against limits"});
  }
  return findings;
}

/// The widest link of each model. One that is narrow there too is so by design.
std::map<std::string, unsigned> lanes_in(const results::Document& good) {
  std::map<std::string, unsigned> lanes;
  for (const results::Device& device : good.devices) {
    if (!device.health || !device.health->vitals.pcie_lanes) continue;
    unsigned& widest = lanes[model_of(device)];
    widest = std::max(widest, *device.health->vitals.pcie_lanes);
  }
  return lanes;
}

}  // namespace

void judge(results::Document& document, const results::Document* good) {
  const auto norms = good != nullptr ? std::optional(Norms(*good)) : std::nullopt;
  const auto lanes = good != nullptr ? lanes_in(*good) : std::map<std::string, unsigned>();
  std::map<std::pair<std::string, std::optional<std::string>>, unsigned> uses;
  for (const results::Device& device : document.devices) {
    if (device.sharers) ++uses[{model_of(device), device.uuid}];
  }
  const auto rows = rows_by_device(document);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    results::Device& device = document.devices[i];
    if (!device.health) continue;
    std::vector<Finding> findings = findings_in(device, rows[i], norms);
    results::Vitals vitals = device.health->vitals;
    if (const auto found = lanes.find(model_of(device)); found != lanes.end())
      vitals.pcie_most_lanes = found->second;
    std::ranges::move(findings_in(vitals), std::back_inserter(findings));
    if (!document.complete)
      findings.push_back({Verdict::warn, "incomplete", "the check was stopped before its end"});
    if (device.sharers && device.is_gpu == true && uses[{model_of(device), device.uuid}] > 1) {
      findings.push_back({Verdict::warn, "shared",
                          "several ranks have this one GPU; its host may be missing another"});
    }
    std::erase_if(findings,
                  [](const Finding& finding) { return finding.verdict == Verdict::pass; });
    device.health->findings = std::move(findings);
  }
  name_outliers(document);
}

void name_outliers(results::Document& document) {
  document.outliers = outliers_in(document);
  std::multimap<std::pair<std::string, std::string>, Finding> by_device;
  for (const results::Outlier& outlier : document.outliers)
    by_device.insert(
        {{outlier.host, outlier.device}, {outlier.verdict, "outlier", outlier_text(outlier)}});
  for (results::Device& device : document.devices) {
    if (!device.health) continue;
    auto& findings = device.health->findings;
    std::erase_if(findings, [](const Finding& finding) { return finding.kind == "outlier"; });
    for (auto [at, end] = by_device.equal_range({device.host, device.id}); at != end; ++at)
      findings.push_back(at->second);
    std::ranges::stable_sort(findings, std::greater(), &Finding::verdict);
    device.health->verdict = findings.empty() ? Verdict::pass : findings[0].verdict;
  }
}

bool any_device_fails(const results::Document& document) {
  return std::ranges::any_of(document.devices, [](const results::Device& device) {
    return device.health && device.health->verdict == Verdict::fail;
  });
}

}  // namespace kerngauge::report
