// Sizes, times and shares as people type them. Each throws InvalidArgument, with the forms that
// work.
#pragma once

#include <cstdint>
#include <string_view>

#include "system/stopwatch.hpp"

namespace kerngauge::system {

/// Such a number is likely a piece of one like 1,048,576, and C would read it as octal.
void refuse_leading_zero(std::string_view text);

/// "4096", "64MiB", "1.5 GB" or "2^20". What does not fit in 64 bits gives the most that does.
std::uint64_t parse_size(std::string_view text);

/// "200ms", "30s" or "10min"; up to a week.
Seconds parse_duration(std::string_view text);

/// "5%" gives 0.05.
double parse_percentage(std::string_view text);

}  // namespace kerngauge::system
