// The numbers of f32 and f64. They travel as bits, so that no conversion touches them on the way.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "measure/numbers.hpp"

namespace kerngauge::suites::math {

using Bits = std::uint64_t;
/// The second is 0 where a function takes one.
using Arguments = std::array<Bits, 2>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Format {
  constexpr Format() : Format(measure::f32) {}
  constexpr explicit Format(const measure::Element& type)
      : name(type.name.data()),  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
        bytes(type.bytes),
        fraction_bits(static_cast<int>(type.fraction_bits)),
        most_exponent((1 << (type.exponent_bits - 1)) - 1) {}

  const char* name;
  unsigned bytes;
  int fraction_bits;
  int most_exponent;

  [[nodiscard]] bool is_f32() const { return bytes == 4; }
  [[nodiscard]] int least_exponent() const { return 1 - most_exponent; }
  [[nodiscard]] Bits sign() const { return Bits{1} << (8 * bytes - 1); }
  [[nodiscard]] Bits all_ones() const { return sign() | (sign() - 1); }
  [[nodiscard]] Bits fraction_mask() const { return (Bits{1} << fraction_bits) - 1; }

  [[nodiscard]] double value(Bits bits) const {
    return is_f32() ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                    : std::bit_cast<double>(bits);
  }
  /// Those of the nearest number.
  [[nodiscard]] Bits bits(double value) const {
    return is_f32() ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                    : std::bit_cast<Bits>(value);
  }

  [[nodiscard]] double least_denormal() const { return value(1); }
  [[nodiscard]] double least_normal() const { return value(fraction_mask() + 1); }
  [[nodiscard]] double largest() const { return value(bits(infinity) - 1); }

  /// The biased exponent: 0 for zeros and denormals.
  [[nodiscard]] unsigned binade(Bits bits) const {
    return static_cast<unsigned>((bits & ~sign()) >> fraction_bits);
  }
  [[nodiscard]] bool is_denormal(Bits bits) const {
    return binade(bits) == 0 && (bits & fraction_mask()) != 0;
  }

  [[nodiscard]] bool signals(Bits bits) const {
    return std::isnan(value(bits)) && (bits >> (fraction_bits - 1) & 1) == 0;
  }

  /// The place in the order of all bit patterns, where -0 comes before 0 and NaNs lie at both ends.
  [[nodiscard]] Bits rank(Bits bits) const {
    return bits ^ ((bits & sign()) != 0 ? all_ones() : sign());
  }
  [[nodiscard]] Bits at_rank(Bits rank) const {
    return rank ^ ((rank & sign()) != 0 ? sign() : all_ones());
  }
};

inline constexpr Format f32{measure::f32};
inline constexpr Format f64{measure::f64};

}  // namespace kerngauge::suites::math
