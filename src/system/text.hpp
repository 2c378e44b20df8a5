// Text as people type it, and bytes as they read them.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace kerngauge::system {

inline std::string trimmed(std::string_view text) {
  return boost::trim_copy(std::string(text), std::locale::classic());
}

inline std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

/// `text` with a space for each character by which it could steer a terminal or reorder a line, and
/// for each byte that is not UTF-8. Tabs and line feeds stay. All text that is shown passes through
/// it.
std::string printable(std::string_view text);

inline std::string hex(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace kerngauge::system
