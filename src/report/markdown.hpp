// Results for a page or a pull request: a table for each device.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

std::string to_markdown(const results::Document& document);

}  // namespace kerngauge::report
