// A row's energy as people read it.
#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace kerngauge::report {

/// `unit` is that of the row's rate, as in "B/s".
std::vector<std::string> energy_lines(const results::Energy& energy, const std::string& unit);

}  // namespace kerngauge::report
