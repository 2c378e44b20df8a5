#include "report/rankings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/accuracy.hpp"
#include "report/cells.hpp"
#include "results/ranking.hpp"

namespace kerngauge::report {
namespace {

constexpr std::size_t most_shown = 8;

std::string configuration_text(const results::Params& params) {
  std::vector<std::string> words;
  for (const auto& [axis, value] : params) {
    if (axis != "cache" || value != results::Value("cold"))
      words.push_back(fmt::format("{}={}", axis, value_text(axis, value)));
  }
  return fmt::to_string(fmt::join(words, " "));
}

/// `where` follows the time and the energy.
std::string text_of(const results::Placing& placing, const std::string& where = "") {
  return fmt::format("{}: {}{}{}{}", configuration_text(placing.params), time_text(placing.time),
                     placing.energy ? fmt::format(", {:.4g} mJ", 1e3 * *placing.energy) : "", where,
                     placing.bits ? "; " + errors_text(*placing.bits, placing.max_ulp.value_or(0),
                                                       placing.max_absolute.value_or(0))
                                  : "");
}

}  // namespace

std::vector<std::pair<std::string, std::string>> ranking_lines(const results::Document& document) {
  std::vector<std::pair<std::string, std::string>> lines;
  if (!document.tuning || document.tuning->configurations < 2) return lines;
  const auto add = [&](const char* heading, const std::vector<results::Placing>& placings) {
    for (std::size_t i = 0; i < std::min(placings.size(), most_shown); ++i)
      lines.emplace_back(heading, text_of(placings[i]));
    if (placings.size() > most_shown)
      lines.emplace_back(heading, fmt::format("and {} more", placings.size() - most_shown));
  };
  // A row whose check has a flaw is in no ranking.
  const bool unchecked = std::ranges::any_of(document.results, [](const results::Row& row) {
    return row.status == results::Status::unchecked && !(row.check && row.check->flaw);
  });
  for (const results::Ranking& ranking : document.tuning->rankings) {
    lines.emplace_back(document.complete ? "best" : "best so far",
                       text_of(ranking.best, fmt::format(" on {}{}", ranking.device,
                                                         unchecked ? ", unchecked" : "")));
    add("within noise", ranking.within_noise);
    add("on the front", ranking.front);
  }
  for (const results::Rivals& job : disputes_in(document)) {
    lines.emplace_back(
        "not ranked",
        fmt::format("{} and {} more on {}: the reference gives different answers among them, so "
                    "they do not all do the same work",
                    configuration_text(job[0]->params), job.size() - 1, job[0]->device));
  }
  return lines;
}

}  // namespace kerngauge::report
