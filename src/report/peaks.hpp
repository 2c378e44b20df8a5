// The words for a measured peak, which a row shows where it has no limit.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

/// As in "53% mem", or "peak" for the row that set it. The rate must have a peak.
std::string peak_cell(const results::Rate& rate);
/// The same in full words.
std::string peak_text(const results::Rate& rate);
/// One line that explains those cells. It is empty if the document has none.
std::string peak_legend(const results::Document& document);

}  // namespace kerngauge::report
