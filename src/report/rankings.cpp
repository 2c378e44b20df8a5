#include "report/rankings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/cells.hpp"

namespace kerngauge::report {
namespace {

constexpr std::size_t most_shown = 8;

std::string text_of(const results::Placing& placing) {
  std::vector<std::string> words;
  for (const auto& [axis, value] : placing.params) {
    if (axis != "cache" || value != results::Value("cold"))
      words.push_back(fmt::format("{}={}", axis, value_text(axis, value)));
  }
  return fmt::format("{}: {}{}", fmt::join(words, " "), time_text(placing.time),
                     placing.energy ? fmt::format(", {:.4g} mJ", 1e3 * *placing.energy) : "");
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
  const bool unchecked =
      std::ranges::count(document.results, results::Status::unchecked, &results::Row::status) != 0;
  for (const results::Ranking& ranking : document.tuning->rankings) {
    lines.emplace_back(document.complete ? "best" : "best so far",
                       fmt::format("{} on {}{}", text_of(ranking.best), ranking.device,
                                   unchecked ? ", unchecked" : ""));
    add("within noise", ranking.within_noise);
    add("on the front", ranking.front);
  }
  return lines;
}

}  // namespace kerngauge::report
