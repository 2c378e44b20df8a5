// Binary units and rounding, for sizes and counts.
#pragma once

#include <cstdint>

namespace kerngauge {

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;
inline constexpr std::uint64_t TiB = 1024 * GiB;

constexpr std::uint64_t divide_up(std::uint64_t n, std::uint64_t d) {
  return n / d + (n % d != 0 ? 1 : 0);
}
constexpr std::uint64_t round_up(std::uint64_t n, std::uint64_t d) { return divide_up(n, d) * d; }

constexpr bool is_prime(std::uint64_t n) {
  for (std::uint64_t d = 2; d * d <= n; ++d) {
    if (n % d == 0) return false;
  }
  return n > 1;
}

}  // namespace kerngauge
