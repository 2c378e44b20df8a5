#include "measure/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <kerngauge/error.hpp>

namespace kerngauge::measure {

std::uint64_t Element::bits_of(double value) const {
  if (bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(value));  // For speed.
  return kg_encoded(*this, value);
}

Element element_named(std::string_view name) {
  if (name == boolean.name) return boolean;
  const auto* const found = std::ranges::find(elements, name, &Element::name);
  if (found != elements.end()) return *found;
  std::string names;
  for (const Element& element : elements) names += fmt::format("{}, ", element.name);
  throw InvalidArgument(fmt::format("'{}' is no type; the types are {}bool", name, names));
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

Values sorted(Values values) {
  const Element& type = values.type;
  const std::uint64_t sign = type.is_signed != 0 ? std::uint64_t{1} << (8 * type.bytes - 1) : 0;
  // Each value gets an unsigned key of the same order. All NaNs share the last one.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> keyed(values.size());
  for (std::uint64_t i = 0; auto& [key, bits] : keyed) {
    std::memcpy(&bits, &values.bytes[i * type.bytes], type.bytes);
    key = type.is_float() && (bits & sign) != 0 ? ~bits & (sign - 1) : bits ^ sign;
    if (std::isnan(values[i++])) key = UINT64_MAX;
  }
  std::ranges::sort(keyed);
  for (std::uint64_t i = 0; const auto& [key, bits] : keyed)
    std::memcpy(&values.bytes[i++ * type.bytes], &bits, type.bytes);
  return values;
}

}  // namespace kerngauge::measure
