// One page that needs no other file. Its scripts draw it from data that is embedded as JSON.
#pragma once

#include "report/compare/comparison.hpp"

namespace kerngauge::report {

std::string to_html(const results::Document& document);
std::string to_html(const Comparison& comparison);

}  // namespace kerngauge::report
