// Writing results as JSON.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::results {

std::string to_json(const Document& document);
/// On one line.
std::string to_json(const Row& row);
std::string to_json(const std::vector<Row>& rows);

}  // namespace kerngauge::results
