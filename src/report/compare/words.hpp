// A comparison as people read it, for the terminal, Markdown and the page.
#pragma once

#include "report/compare/comparison.hpp"

namespace kerngauge::report {

/// As in "+10.2%".
std::string percent_text(double share);
/// As in "+8.7..+11.8%".
std::string range_text(const results::Estimate& share);

/// As in "1.469 to 1.502 ULP: +2.2% (+2.2..+2.2%)"; empty without such a figure.
std::string error_text(const RowChange& change);
std::string energy_text(const RowChange& change);
/// What else a reader needs to make sense of it.
std::vector<std::string> caveats_of(const RowChange& change);

std::string difference_text(const Comparison& comparison, const Difference& difference);
/// Whether it passes, and why.
std::string conclusion_text(const Comparison& comparison);

/// The device, the benchmark and the params.
std::string unpaired_text(const results::Row& row, bool with_host);
bool needs_hosts(const Comparison& comparison);

}  // namespace kerngauge::report
