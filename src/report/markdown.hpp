// Results for a page or a pull request: a table for each device.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

/// Text that stays text, on one line.
std::string escaped(std::string_view text);
/// One line of a table.
std::string markdown_line(const std::vector<std::string>& cells);

std::string to_markdown(const results::Document& document);

}  // namespace kerngauge::report
