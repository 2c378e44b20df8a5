// The carry-less product that a portable build gives NTL, on a processor with and without PCLMUL.
#ifdef __x86_64__
#include "portable/ntl_pclmul.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bit>

namespace kerngauge::test {
namespace {

TEST(NtlsProduct, IsRightEitherWay) {
  using Halves = std::array<std::uint64_t, 2>;
  for (const auto multiply : {kerngauge_clmul_by_shifts, kerngauge_clmul}) {
    const auto product = [&](std::uint64_t a, std::uint64_t b) {
      return std::bit_cast<Halves>(
          multiply(std::bit_cast<__m128i>(Halves{a, 5}), std::bit_cast<__m128i>(Halves{b, 7})));
    };
    EXPECT_EQ(product(0x57, 0x83), (Halves{0x2b79, 0}))
        << "the example of FIPS 197, before it is reduced";
    EXPECT_EQ(product(~0ULL, ~0ULL), (Halves{0x5555555555555555, 0x5555555555555555}));
    EXPECT_EQ(product(3ULL << 62, 1ULL << 63), (Halves{0, 3ULL << 61}));
  }
}

}  // namespace
}  // namespace kerngauge::test
#endif
