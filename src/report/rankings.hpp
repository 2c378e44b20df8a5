// The outcome of a sweep of a user's kernel, in words.
#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace kerngauge::report {

/// Each is a heading and its text. There are none for a single configuration.
std::vector<std::pair<std::string, std::string>> ranking_lines(const results::Document& document);

}  // namespace kerngauge::report
