#include "measure/numbers.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace kerngauge::measure {

std::uint64_t Element::bits_of(double value) const {
  if (bytes == 8) return std::bit_cast<std::uint64_t>(value);
  if (bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const std::uint64_t sign = std::signbit(value) ? 1U << (8 * bytes - 1) : 0;
  const std::uint64_t nan = (1U << (8 * bytes - 1)) - 1;
  const double size = std::abs(rounded(value));
  if (std::isnan(size)) return nan;
  if (std::isinf(size))
    return has_infinity != 0 ? sign | nan >> fraction_bits << fraction_bits : nan;
  // The leading 1 of a normal number carries into the exponent's field.
  const auto field =
      static_cast<std::uint64_t>(kg_exponent(*this, size) - kg_least_exponent(*this));
  return sign | ((field << fraction_bits) + static_cast<std::uint64_t>(size / kg_gap(*this, size)));
}

double Values::operator[](std::uint64_t i) const {
  return kg_value(type, kg_load(type, bytes.data(), i));
}

Whole Values::whole(std::uint64_t i) const {
  const std::uint64_t bits = kg_load(type, bytes.data(), i);
  return type.is_signed != 0 ? Whole{static_cast<std::int64_t>(bits)} : Whole{bits};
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
  const std::uint64_t bits = type.bits_of(value);
  std::memcpy(&bytes[i * type.bytes], &bits, type.bytes);
  return true;
}

bool Values::set(std::uint64_t i, Whole value) {
  if (type.is_float()) return set(i, static_cast<double>(value));
  std::memcpy(&bytes[i * type.bytes], &value, type.bytes);
  return value >= type.least() && value <= type.most();
}

}  // namespace kerngauge::measure
