// The short floating-point formats, on the host.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace kerngauge::suites {

struct Minifloat {
  int exponent_bits;
  int fraction_bits;

  [[nodiscard]] constexpr int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }

  /// To the nearest, and ties to even. It must not overflow.
  [[nodiscard]] double rounded(double value) const {
    // Adding a number whose last place is the format's makes the processor do the rounding.
    const int biased = exponent_of(value) - fraction_bits + 52 + 1023;
    const auto shifter =
        std::bit_cast<double>(static_cast<std::uint64_t>(biased) << 52 | std::uint64_t{1} << 51);
    return std::copysign(value + shifter - shifter, value);
  }

  /// Of a value that the format holds exactly.
  [[nodiscard]] std::uint32_t bits_of(double value) const {
    const int exponent = exponent_of(value);
    // The leading 1 of a normal number carries into the exponent's field.
    const auto digits =
        static_cast<std::uint32_t>(std::ldexp(std::abs(value), fraction_bits - exponent));
    const auto field = static_cast<std::uint32_t>(exponent - least_exponent());
    return (std::signbit(value) ? 1U : 0U) << (exponent_bits + fraction_bits) |
           ((field << fraction_bits) + digits);
  }

 private:
  [[nodiscard]] int exponent_of(double value) const {
    return std::max(static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023,
                    least_exponent());
  }
};

inline constexpr Minifloat binary16{5, 10};

}  // namespace kerngauge::suites
