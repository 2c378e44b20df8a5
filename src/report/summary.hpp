// One row by itself, as `kg.bench` and `kerngauge::bench` show it.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

/// A few lines on the document's only row, with no line break at the end.
std::string summary_of(const results::Document& document);

}  // namespace kerngauge::report
