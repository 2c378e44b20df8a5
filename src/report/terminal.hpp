// Text for a terminal of 100 columns.
#pragma once

#include <cstdint>
#include <string>

namespace kerngauge::report {

inline constexpr std::size_t table_width = 100;

/// Printable, and on one line.
std::string as_one_line(std::string_view text);

/// `text` in lines that fit the table: the first begins with `lead`, and the rest line up under it.
std::string wrapped(const std::string& lead, const std::string& text);

/// A line's first column. Text that is too wide for it goes on lines of its own, above.
std::string padded(const std::string& text, std::size_t width);

enum class Tone : std::uint8_t { heading, faint, good, doubtful, bad };

std::string painted(bool colour, Tone tone, const std::string& text);

}  // namespace kerngauge::report
