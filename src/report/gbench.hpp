// Results in Google Benchmark's JSON, for the dashboards and scripts that read it.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

std::string to_gbench(const results::Document& document);

}  // namespace kerngauge::report
