// Default moduli, the test for factors, and the host's arithmetic under them.
#include "device/compile_cache.hpp"
#include "gf2n/agreement.hpp"
#include "ops/gf2n/host/default_modulus.hpp"
#include "ops/gf2n/host/irreducible.hpp"
#include "ops/gf2n/host/product.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using namespace ops::gf2n;

Polynomial modulus_of(std::uint64_t n) { return GF2n(n, Device("cpu")).modulus(); }

TEST(Moduli, TheDefaultsAreThoseOfAesGcmAndNist) {
  for (const auto& exponents : {std::vector<std::uint64_t>{8, 4, 3, 1, 0},
                                {128, 7, 2, 1, 0},
                                {163, 7, 6, 3, 0},
                                {233, 74, 0},
                                {283, 12, 7, 5, 0},
                                {409, 87, 0},
                                {571, 10, 5, 2, 0}}) {
    EXPECT_EQ(modulus_of(exponents[0]), Polynomial::from_exponents(exponents));
  }
}

TEST(Moduli, TheTableIsNtlsChoiceAtEveryDegree) {
  for (std::uint64_t n = 2; n <= 2048; ++n)
    ASSERT_EQ(modulus_of(n), ntl::sparsest_irreducible(n)) << n;
}

TEST(Moduli, TheSearchFindsTheTable) {
  for (const std::size_t i : subset_of(full_run() ? 2047 : 400, 40)) {
    EXPECT_EQ(Polynomial::from_words(polynomial_with(i + 2, search_modulus(i + 2))),
              modulus_of(i + 2));
  }
}

TEST(Moduli, PastTheTableTheSearchIsNtlsAndIsRemembered) {
  for (const std::uint64_t n :
       {std::uint64_t{2049}, full_run() ? GF2n::most_searched_degree : 2050}) {
    EXPECT_EQ(modulus_of(n), ntl::sparsest_irreducible(n));
  }
  // x^2049 + x^1925 + 1 is the default's mirror image, which no search would give.
  const Sandbox box;
  const std::string run =
      "KERNGAUGE_CACHE=cache kerngauge run gf2n/mul -d cpu --set n=2049 --set count=1 --min-time "
      "1ms";
  EXPECT_THAT(box.run(run).out, testing::HasSubstr("x^2049 + x^124 + 1"));
  const device::CacheEntry entry(box / "cache", {"modulus", "2049"});
  EXPECT_EQ(entry.load(), "124 0 0");
  entry.store("1925 0 0");
  EXPECT_THAT(box.run(run).out, testing::HasSubstr("x^2049 + x^1925 + 1"));
}

TEST(Moduli, TheListedTrinomialsPassTheTestWhereItIsAffordable) {
  for (const std::uint64_t n : {19937, 32767, 44497, 132049, 756839, 859433, 3021377, 6972593}) {
    const Modulus modulus = default_modulus(n).value();
    EXPECT_TRUE(modulus.sparse());
    EXPECT_TRUE(n > (full_run() ? 132049 : 19937) || is_irreducible(modulus)) << n;
    EXPECT_EQ(GF2n(n, modulus_of(n), Device("cpu")).degree(), n);
  }
}

TEST(Moduli, TheTestForFactorsAgreesWithNtl) {
  Elements candidates;
  for (unsigned bits = 4; bits < 4096; ++bits) candidates.emplace_back(bits);
  for (std::uint64_t n = 60; n < 200; ++n) candidates.push_back(dense_modulus(n));
  // Factors whose degrees divide n pass the first half of Rabin's test.
  candidates.push_back(ntl::product(modulus_of(65), Polynomial::from_exponents({65, 47, 0})));
  for (const Polynomial& candidate : candidates) {
    ASSERT_EQ(is_irreducible(Modulus(candidate.words())), ntl::is_irreducible(candidate))
        << candidate.hex();
  }
}

TEST(HostProducts, AgreeWithNtlWhereThreadsAndTransformsTakeOver) {
  for (const std::size_t words : {most_words_in_lanes, most_words_in_lanes + 1, transform_words}) {
    const Polynomial a = random_polynomial(64 * words, 1);
    const Polynomial b = random_polynomial(64 * words + (words == transform_words ? 320 : 0), 2);
    EXPECT_EQ(Polynomial::from_words(product(a.words(), b.words())), ntl::product(a, b)) << words;
  }
}

}  // namespace
}  // namespace kerngauge::test
