// Results for a spreadsheet: a line a row, in SI base units, as RFC 4180 quotes them.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

std::string to_csv(const results::Document& document);
std::string trace_csv(const results::Energy& energy);

}  // namespace kerngauge::report
