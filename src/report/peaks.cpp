#include "report/peaks.hpp"

#include <fmt/format.h>

namespace kerngauge::report {
namespace {

/// The column has room for three letters.
const char* label_of(results::Resource resource) {
  constexpr std::array labels{"mem", "L1", "L2", "L3", "shm", "f16", "f32", "f64", "i32", "i32"};
  static_assert(labels.size() == results::resources.size());
  return labels[static_cast<std::size_t>(resource)];
}

std::string share_of_peak(const results::Rate& rate) {
  const double percent = 100 * rate.value / rate.peak->value;
  return percent < 1 ? "<1%" : fmt::format("{:.0f}%", percent);
}

}  // namespace

std::string peak_cell(const results::Rate& rate) {
  if (rate.peak->is_own) return "peak";
  const std::string share = share_of_peak(rate);
  return fmt::format("{}{}{}", share, share.size() > 3 ? "" : " ", label_of(rate.peak->resource));
}

std::string peak_text(const results::Rate& rate) {
  const char* label = label_of(rate.peak->resource);
  if (rate.peak->is_own) return fmt::format("this run's measured {} peak", label);
  return fmt::format("{} of the {} peak that {} measured", share_of_peak(rate), label,
                     rate.peak->benchmark);
}

std::string peak_legend(const results::Document& document) {
  const bool has_any = std::ranges::any_of(document.results, [](const results::Row& row) {
    return is_measured(row) && !row.rate->limit && row.rate->peak;
  });
  return has_any ? "A share such as `50% mem` is of a peak that this run measured, not of a limit. "
                   "A `peak` row set one."
                 : "";
}

}  // namespace kerngauge::report
