// What every page has: its style, Chart.js, and the scripts for tables and plots.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace kerngauge::report {

/// `data` is JSON, which the scripts find as `data`.
std::string page_of(std::string_view title, std::string_view data,
                    std::initializer_list<std::string_view> scripts);

}  // namespace kerngauge::report
