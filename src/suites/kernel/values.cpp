#include "suites/kernel/values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "suites/arith/minifloat.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites::kernel {
namespace {

using system::value_at;

constexpr double infinity = std::numeric_limits<double>::infinity();

double half_value(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? infinity : std::nan(""))
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return (bits >> 15) != 0 ? -size : size;
}

std::uint16_t half_bits(double rounded) {
  if (std::isnan(rounded)) return 0x7e00;
  if (std::isinf(rounded)) return rounded > 0 ? 0x7c00 : 0xfc00;
  return static_cast<std::uint16_t>(binary16.bits_of(rounded));
}

void put(auto value, std::uint8_t* to) { std::memcpy(to, &value, sizeof value); }

}  // namespace

double Element::rounded(double value) const {
  if (bytes != 2) return bytes == 4 ? static_cast<float>(value) : value;
  if (std::isnan(value)) return value;
  return std::abs(value) >= 65520 ? std::copysign(infinity, value) : binary16.rounded(value);
}

double Element::gap_at(double value) const {
  const auto [digits, least_exponent] = bytes == 2   ? std::pair{10, -14}
                                        : bytes == 4 ? std::pair{23, -126}
                                                     : std::pair{52, -1022};
  return std::ldexp(1.0, std::max(std::ilogb(value), least_exponent) - digits);
}

double Values::operator[](std::uint64_t i) const {
  const std::uint8_t* const at = &bytes[i * type.bytes];
  if (!type.is_float()) return static_cast<double>(whole(i));
  if (type.bytes == 4) return value_at<float>(at);
  return type.bytes == 8 ? value_at<double>(at) : half_value(value_at<std::uint16_t>(at));
}

Whole Values::whole(std::uint64_t i) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[i * type.bytes], type.bytes);
  return bits > type.most() ? bits - (Whole{1} << 8 * type.bytes) : bits;
}

std::string Values::text(std::uint64_t i) const {
  if (!type.is_float()) return fmt::to_string(whole(i));
  return type.bytes == 8 ? fmt::to_string((*this)[i])
                         : fmt::to_string(static_cast<float>((*this)[i]));
}

bool Values::set(std::uint64_t i, double value) {
  if (!type.is_float())
    return value == std::floor(value) && std::abs(value) < 0x1p64 &&
           set(i, static_cast<Whole>(value));
  std::uint8_t* const at = &bytes[i * type.bytes];
  if (type.bytes == 2) put(half_bits(type.rounded(value)), at);
  if (type.bytes == 4) put(static_cast<float>(value), at);
  if (type.bytes == 8) put(value, at);
  return true;
}

bool Values::set(std::uint64_t i, Whole value) {
  if (type.is_float()) return set(i, static_cast<double>(value));
  std::memcpy(&bytes[i * type.bytes], &value, type.bytes);
  return value >= type.least() && value <= type.most();
}

}  // namespace kerngauge::suites::kernel
