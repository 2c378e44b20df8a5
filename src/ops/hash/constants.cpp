#include "ops/hash/constants.hpp"

#include <boost/math/special_functions/prime.hpp>
#include <cmath>

namespace kerngauge::ops {
namespace {

/// The first 32 bits after the point of `value(0)`, `value(1)` and so on.
template <std::size_t Count>
std::array<std::uint32_t, Count> fractions(auto value) {
  std::array<std::uint32_t, Count> words{};
  for (unsigned i = 0; i < Count; ++i)
    words[i] = static_cast<std::uint32_t>(std::fmod(value(i), 1.0) * 0x1p32);
  return words;
}

double prime(unsigned i) { return boost::math::prime(i); }

}  // namespace

const HashConstants& hash_constants() {
  static const HashConstants constants{
      fractions<64>([](unsigned i) { return std::abs(std::sin(i + 1.0)); }),
      fractions<4>([](unsigned i) { return std::sqrt(std::array{2, 3, 5, 10}[i]) / 4; }),
      fractions<64>([](unsigned i) { return std::cbrt(prime(i)); }),
      fractions<8>([](unsigned i) { return std::sqrt(prime(i)); })};
  return constants;
}

}  // namespace kerngauge::ops
