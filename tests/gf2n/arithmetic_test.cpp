// Every operation against NTL, on each side of every choice of algorithm.
#include <numeric>

#include "device/cuda/cuda.hpp"
#include "device/rehearsal.hpp"
#include "gf2n/agreement.hpp"
#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/field.hpp"

namespace kerngauge::test {
namespace {

using ops::gf2n::InverseMethod;
using ops::gf2n::most_register_degree;
using ops::gf2n::most_team_degree;

/// Each degree has kernels of its own, so the degrees are dealt out to tests that run side by side.
const std::size_t hands = full_run() ? 16 : 4;
class EveryDegree : public testing::TestWithParam<std::tuple<std::string, std::size_t>> {};
INSTANTIATE_TEST_SUITE_P(, EveryDegree,
                         testing::Combine(testing::ValuesIn(all_devices()),
                                          testing::Range(std::size_t{0}, hands)),
                         [](const auto& each) {
                           return std::to_string(std::get<1>(each.param)) + "_" +
                                  device_label({std::get<0>(each.param), 0});
                         });

TEST_P(EveryDegree, UpTo300AgreesWithNtl) {
  const auto& [id, hand] = GetParam();
  const auto deck = subset_of(299, id == "cpu" ? 299 : hands);
  ASSERT_LT(hand, deck.size());
  for (std::size_t i = hand; i < deck.size(); i += hands)
    expect_every_operation(GF2n(deck[i] + 2, Device(id)), 19);
}

TEST_ON(all_devices(), Gf2n);

/// The last degree of one layout or method, and the first of the next.
std::vector<std::uint64_t> both_sides(std::initializer_list<std::uint64_t> last_degrees) {
  std::vector<std::uint64_t> degrees;
  for (const std::uint64_t n : last_degrees) degrees.insert(degrees.end(), {n, n + 1});
  return degrees;
}

void expect_products_at_register_switches(const Device& device, bool clmul) {
  for (const std::uint64_t n :
       both_sides({8, 16, 32, 64, 128, 256, 320, 512, 576, most_register_degree})) {
    expect_products(with_clmul(GF2n(n, device), clmul), 149);
  }
  for (const std::uint64_t n : {16, 32, 33, 256, 257, 512, 513}) {
    expect_products(with_clmul(GF2n::ring(n, dense_modulus(n), device), clmul), 149);
  }
}

TEST_P(Gf2n, MultipliesAtEachSwitchByIntegers) {
  expect_products_at_register_switches(device(), false);
}

TEST_P(Gf2n, MultipliesAtEachSwitchByClmul) {
  expect_products_at_register_switches(device(), true);
}

TEST_P(Gf2n, MultipliesAtEachSwitchOfLongElements) {
  for (const std::uint64_t n :
       both_sides({ops::gf2n::most_lone_team_degree, most_team_degree, 1U << 19})) {
    expect_products(GF2n::ring(n, device()), 1);
  }
  // In a batch, teams go on to their limit.
  expect_products(GF2n::ring(most_team_degree, device()), device().info().compute_units / 8 + 2);
}

// Only a batch that fills the device is cut into long slices. The taps reach across slices.
TEST_P(Gf2n, MultipliesABatchThatFillsTheDeviceByClmul) {
  const std::size_t count = 64 * device().info().compute_units + 1;
  for (const auto& exponents :
       {std::vector<std::uint64_t>{2049, 124, 0}, {4096, 2048, 1025, 1, 0}}) {
    const GF2n ring = GF2n::ring(exponents[0], Polynomial::from_exponents(exponents), device());
    expect_products(with_clmul(ring, true), count);
  }
  expect_products(with_clmul(GF2n::ring(70'000, device()), true), count / 256 + 1);
}

TEST_P(Gf2n, MultipliesElementsWhoseTransformHasThreeGroups) {
  const std::uint64_t n = full_run() ? 1U << 24 : 9'000'001;
  if (sanitized && GetParam() == "cpu") GTEST_SKIP() << "it takes minutes without optimisation";
  expect_products(GF2n::ring(n, device()), 1);
}

// NTL would take minutes over a random pair, but a factor of few terms is a sum of shifts.
TEST_P(Gf2n, MultipliesAtTheGreatestDegree) {
  if (!full_run() || GetParam() == expendable_device())
    GTEST_SKIP() << "it needs --full, and not PoCL";
  const std::uint64_t n = GF2n::most_degree;
  const GF2n ring = GF2n::ring(n, device());
  const Polynomial a = random_polynomial(n, 1);
  const Polynomial b = random_polynomial(n, 2);
  const std::vector<std::uint64_t> shifts{n - 1, n / 3, 12345};
  ops::gf2n::Words expected(2 * n / 64);
  for (const std::uint64_t shift : shifts)
    ops::gf2n::add_shifted(expected, a.words(), static_cast<std::int64_t>(shift));
  const GF2nArray x = ring(a);
  EXPECT_EQ((x * ring(b) + x * ring(ntl::sum(b, Polynomial::from_exponents(shifts)))).at(0),
            ntl::remainder(Polynomial::from_words(expected), ring.modulus()));
}

TEST_P(Gf2n, DoesEverythingWithPackedElements) {
  expect_every_operation(GF2n(8, 0x11d, device()), 131);
  expect_every_operation(with_clmul(GF2n(13, device()), true), 131);
}

TEST_P(Gf2n, DoesEverythingUnderADenseModulus) {
  expect_every_operation(GF2n::ring(100, dense_modulus(100), device()), 37);
  expect_every_operation(GF2n::ring(3000, dense_modulus(3000), device()), 5);
}

TEST_P(Gf2n, DoesEverythingWithLongElements) {
  expect_every_operation(GF2n(2049, device()), 37);
  expect_every_operation(
      GF2n::ring(2112, Polynomial::from_exponents({2112, 1056, 64, 3, 0}), device()), 3);
  if (full_run()) expect_every_operation(GF2n(132049, device()), 3);
}

TEST_P(Gf2n, DoesEverythingInOddRings) {
  // x^n, a square, and a trinomial whose middle term is too high for it to count as sparse.
  for (const auto& exponents :
       {std::vector<std::uint64_t>{100}, {100, 50, 0}, {100, 99, 0}, {2100, 1}}) {
    expect_every_operation(
        GF2n::ring(exponents[0], Polynomial::from_exponents(exponents), device()), 7);
  }
}

TEST_P(Gf2n, InvertsInBatchesOfAnyLength) {
  const std::size_t many = device().info().is_gpu ? 70'001 : 2'501;
  for (const GF2n& field :
       {with_clmul(GF2n(64, device()), true), with_clmul(GF2n(128, device()), true),
        GF2n(163, device()), with_clmul(GF2n(571, device()), true)}) {
    for (const std::size_t count : {std::size_t{1}, many}) expect_inverses(field, count);
  }
}

TEST_P(Gf2n, FindsTheOneElementOfAGroupThatHasNoInverse) {
  const GF2n field = with_clmul(GF2n(163, device()), true);
  Elements elements = random_units(field, device().info().is_gpu ? 70'001 : 2'501);
  elements[1234] = 0;
  EXPECT_THROW(std::ignore = field(elements).inverse(), Error);
}

TEST_P(Gf2n, InvertsAlikeByEachMethod) {
  for (const GF2n& field : {GF2n(2, device()), GF2n(163, device()), GF2n(2049, device())}) {
    const GF2nArray a = field(random_units(field, 5));
    const Buffer failed(device(), Bytes(4));
    for (const InverseMethod method : {InverseMethod::power, InverseMethod::euclid}) {
      const GF2nArray out = field.zeros(a.size());
      field.implementation().engine().invert(method, a.buffer(), out.buffer(), failed,
                                             Stream::default_of(device()));
      EXPECT_EQ((a * out).to_list(), Elements(a.size(), 1)) << field.name();
    }
    EXPECT_EQ(failed.download(), Bytes(4));
  }
}

TEST_P(Gf2n, AddsUpLongDotProducts) {
  const GF2n field(8, device());
  const Bytes a = random_bytes(1'000'003);
  const auto total = std::accumulate(a.begin(), a.end(), 0, std::bit_xor());
  EXPECT_EQ(field.from_bytes(a).dot(field(0x53)).at(0),
            ntl::remainder(ntl::product(total, 0x53), 0x11b));
}

TEST_P(Gf2n, EvaluatesLongPolynomialsAtFewPoints) {
  for (const std::uint64_t n : {8, 163, 2049}) {
    const GF2n field(n, device());
    const Elements coefficients = random_elements(field, 2100, 1);
    const Elements points = random_elements(field, 2, 2);
    const Polynomial modulus = field.modulus();
    Elements values(2);
    for (std::size_t i = 0; i < 2; ++i) {
      for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) {
        values[i] = ntl::sum(*c, ntl::remainder(ntl::product(values[i], points[i]), modulus));
      }
    }
    EXPECT_EQ(field(coefficients).evaluate(field(points)).to_list(), values) << n;
  }
}

TEST_P(Gf2n, WorksThroughLongArraysInSlabs) {
  if (sanitized) GTEST_SKIP() << "it is slow there";
  const GF2n field(163, device());
  const std::size_t count = 3 * device().info().compute_units * MiB / 2 / field.element_bytes() + 5;
  const Bytes wide = random_bytes(count * 41);
  const GF2nArray a = field.reduce(Buffer(device(), wide), 41);
  for (const std::size_t i : {std::size_t{0}, count / 2, count - 1}) {
    EXPECT_EQ(a.at(i),
              ntl::remainder(Polynomial::from_bytes({&wide[41 * i], 41}), field.modulus()));
  }
  EXPECT_TRUE(a.sqrt().square().to_bytes() == a.to_bytes());
  EXPECT_TRUE((a.pow(-2) * a).to_bytes() == (field(1) / a).to_bytes());
  // Each third fits in one slab.
  const GF2nArray x = a.part(7, 1);
  const std::size_t low = count / 3;
  EXPECT_EQ(a.evaluate(x).at(0),
            (a.part(0, low).evaluate(x) + x.pow(low) * a.part(low, low).evaluate(x) +
             x.pow(2 * low) * a.part(2 * low, count - 2 * low).evaluate(x))
                .at(0));
}

TEST_P(Gf2n, TakesArraysPast4GiB) {
  if (!full_run() || !device().info().is_gpu || device().info().max_buffer_bytes < 16 * GiB) {
    GTEST_SKIP() << "it needs --full and a large GPU";
  }
  for (const std::uint64_t n : {8, 163, 2049}) {
    const GF2n field(n, device());
    const Elements b = random_elements(field, 3, 1);
    const std::size_t count = 4 * GiB / field.element_bytes() + 3;
    const GF2nArray a = field.zeros(count) + field(b[2]);
    a.buffer()
        .slice((count - 1) * field.element_bytes(), field.element_bytes())
        .upload(field(b[1]).to_bytes());
    const GF2nArray cubes = a.square() * a;
    EXPECT_EQ(cubes.part(count - 2, 2).to_list(), field({b[2], b[1]}).pow(3).to_list());
    EXPECT_EQ(cubes.at(0), cubes.at(count - 2));
  }
}

TEST(Gf2nMemory, OneProductTakesUnder32Operands) {
  for (std::uint64_t n = 2049; n <= GF2n::most_degree;
       n = n < GF2n::most_degree ? std::min(n + n / 16, GF2n::most_degree) : 2 * n) {
    const auto rehearsal = std::make_shared<device::Rehearsal>(device::cuda::typical_device(90));
    const Device device(rehearsal);
    // x^n + x^(n-1) is as costly as any dense modulus, and its reciprocal is quick to find.
    const auto engine =
        make_engine(device, ops::gf2n::Modulus(ops::gf2n::sum_of_powers(std::array{n, n - 1})));
    const Buffer a(device, engine->modulus().element_bytes());
    engine->multiply(a, Buffer(device, a.size()), Buffer(device, a.size()),
                     Stream::default_of(device));
    EXPECT_LT(rehearsal->allocated_bytes(), 32 * a.size()) << n;
    if (sanitized && n > 1U << 18) break;
  }
}

}  // namespace
}  // namespace kerngauge::test
