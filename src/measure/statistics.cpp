#include "measure/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <limits>

namespace kerngauge::measure {
namespace {

double ranked(std::vector<double>& samples, std::size_t rank) {
  const auto place = samples.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(samples, place);
  return *place;
}

}  // namespace

double median(std::vector<double> samples) {
  return (ranked(samples, (samples.size() - 1) / 2) + ranked(samples, samples.size() / 2)) / 2;
}

std::optional<Interval> median_interval(std::vector<double> samples) {
  if (samples.size() < fewest_samples) return std::nullopt;
  // How many samples lie below the true median is binomial. Boost rounds this quantile down.
  const boost::math::binomial below(static_cast<double>(samples.size()), 0.5);
  const auto rank = static_cast<std::size_t>(quantile(below, 0.025));
  return Interval{ranked(samples, rank), ranked(samples, samples.size() - 1 - rank)};
}

double uncertainty(const std::vector<double>& samples) {
  const auto interval = median_interval(samples);
  if (!interval) return std::numeric_limits<double>::infinity();
  const double middle = median(samples);
  return std::max(middle - interval->low, interval->high - middle) / middle;
}

}  // namespace kerngauge::measure
