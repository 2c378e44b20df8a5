#include "system/quantities.hpp"

#include <charconv>
#include <cmath>
#include <kerngauge/error.hpp>
#include <limits>
#include <map>
#include <optional>

#include "system/text.hpp"

namespace kerngauge::system {
namespace {

__extension__ using Wide = unsigned __int128;
/// With more, a size times its power of ten might not fit in 128 bits.
constexpr std::size_t most_decimals = 18;

using Units = std::map<std::string, double>;

/// The value of digits with at most one point, and nothing else.
std::optional<double> decimal(std::string_view text) {
  double value = 0;
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  const bool plain = text.find_first_not_of("0123456789.") == std::string_view::npos;
  if (!plain || end != last || error == std::errc::invalid_argument) return std::nullopt;
  return error == std::errc() ? value : std::numeric_limits<double>::infinity();
}

std::optional<double> with_unit(const std::string& text, const Units& units) {
  const auto split = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = decimal(text.substr(0, split));
  const auto unit = units.find(lower_case(trimmed(text.substr(split))));
  if (!number || unit == units.end()) return std::nullopt;
  return *number * unit->second;
}

}  // namespace

void refuse_leading_zero(std::string_view text) {
  const std::string_view digits =
      text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (digits.size() > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9')
    throw InvalidArgument(fmt::format(
        "'{}' has a leading zero; a comma separates values, so write a number without commas",
        text));
}

std::uint64_t parse_size(std::string_view text) {
  static const Units units{{"", 1},         {"b", 1},        {"kib", 0x1p10}, {"mib", 0x1p20},
                           {"gib", 0x1p30}, {"tib", 0x1p40}, {"pib", 0x1p50}, {"kb", 1e3},
                           {"mb", 1e6},     {"gb", 1e9},     {"tb", 1e12},    {"pb", 1e15}};
  const std::string plain = trimmed(text);
  refuse_leading_zero(plain);
  const bool power = plain.starts_with("2^");
  const auto rough = power ? decimal(plain.substr(2)) : with_unit(plain, units);
  if (!rough) {
    throw InvalidArgument(fmt::format("'{}' is not a size; write it as 4096, 64MiB or 2^20", text));
  }
  if (*rough >= (power ? 64 : 0x1p65)) return UINT64_MAX;

  // A double would round, so the number is worked out again from its digits.
  std::string digits = plain.substr(power ? 2 : 0);
  const std::size_t length = std::min(digits.find_first_not_of("0123456789."), digits.size());
  const auto unit =
      static_cast<std::uint64_t>(*with_unit(fmt::format("1{}", digits.substr(length)), units));
  digits.resize(length);
  const std::size_t point = std::min(digits.find('.'), length);
  digits.erase(point, 1);
  while (digits.size() > point && digits.back() == '0') digits.pop_back();
  Wide size = 0;
  Wide divisor = 1;
  for (std::size_t i = 0; i < digits.size() && digits.size() - point <= most_decimals; ++i) {
    size = 10 * size + Wide{unit} * static_cast<unsigned>(digits[i] - '0');
    divisor *= i < point ? 1 : 10;
  }
  if (digits.size() - point > most_decimals || size % divisor != 0)
    throw InvalidArgument(fmt::format("'{}' is not a whole number", text));
  size /= divisor;
  return static_cast<std::uint64_t>(power ? Wide{1} << size : std::min<Wide>(size, UINT64_MAX));
}

Seconds parse_duration(std::string_view text) {
  static const Units units{{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}};
  const std::string plain = trimmed(text);
  const auto seconds = plain == "0" ? 0.0 : with_unit(plain, units);
  if (!seconds) {
    throw InvalidArgument(fmt::format("'{}' is not a time; write it as 200ms, 30s or 10min", text));
  }
  if (Seconds(*seconds) > std::chrono::weeks(1)) {
    throw InvalidArgument(fmt::format("'{}' is more than a week", text));
  }
  return Seconds(*seconds);
}

double parse_percentage(std::string_view text) {
  // A bare 0.5 could be a half, or half a percent.
  const auto percent = with_unit(trimmed(text), {{"%", 1}});
  if (!percent || !std::isfinite(*percent))
    throw InvalidArgument(fmt::format("'{}' is not a percentage; write it as 5% or 2.5%", text));
  return *percent / 100;
}

}  // namespace kerngauge::system
