// The median of samples, and how well they pin it down.
#pragma once

#include <optional>
#include <vector>

namespace kerngauge::measure {

/// Fewer cannot give an interval at 95%.
inline constexpr std::size_t fewest_samples = 6;

double median(std::vector<double> samples);

struct Interval {
  double low, high;
};

/// Two of the samples that enclose the true median with at least 95% confidence, whatever the
/// distribution is.
std::optional<Interval> median_interval(std::vector<double> samples);

/// The further end of that interval as a share of the median; infinite without one.
double uncertainty(const std::vector<double>& samples);

}  // namespace kerngauge::measure
