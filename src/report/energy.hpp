// A row's energy as people read it.
#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace kerngauge::report {

/// As in "6.65 pJ/op". `unit` is that of the row's rate, as in "op/s".
std::string cost_text(double joules, const std::string& unit);

std::vector<std::string> energy_lines(const results::Energy& energy, const std::string& unit);

}  // namespace kerngauge::report
