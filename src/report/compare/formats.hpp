// A comparison for a terminal, a pull request and a script.
#pragma once

#include "report/compare/comparison.hpp"

namespace kerngauge::report {

std::string to_table(const Comparison& comparison, bool colour);
std::string to_markdown(const Comparison& comparison);
std::string to_json(const Comparison& comparison);

}  // namespace kerngauge::report
