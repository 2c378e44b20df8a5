// Each gf2n kernel on data so small that Oclgrind can follow it, in buffers with no room to spare.
#include "fakes/fake_device.hpp"
#include "gf2n/agreement.hpp"
#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/field.hpp"
#include "ops/gf2n/long/long_product.hpp"

namespace kerngauge::test {
namespace {

using namespace ops::gf2n;

TEST_ON(kernel_devices(), Gf2nKernels);

TEST_P(Gf2nKernels, InRegisters) {
  expect_every_operation(GF2n(8, device()), 19);
  expect_inverses(with_clmul(GF2n(64, device()), true), 3);
  expect_inverses(GF2n::ring(100, dense_modulus(100), device()), 3);
}

TEST_P(Gf2nKernels, ThroughTilesWithABlockThatStrides) {
  for (const std::uint64_t n : {163, 256}) {
    const Modulus modulus(GF2n(n, device()).modulus().words());
    const auto engine = make_engine(device(), modulus, {.shape = {.block = 32, .grid = 1}});
    expect_products(GF2n(std::make_shared<Field>(engine, true)), 69);
  }
}

TEST_P(Gf2nKernels, InGroupsWhoseLastIsCutShort) {
  const Device small =
      fake_device(device(), {.properties = [](DeviceInfo& info) { info.compute_units = 1; }});
  expect_inverses(with_clmul(GF2n::ring(129, Polynomial::from_exponents({129, 5, 0}), small), true),
                  135);
}

TEST_P(Gf2nKernels, OnLongElements) {
  const GF2n field(2049, device());
  expect_products(field, 2);
  expect_products(GF2n::ring(3000, dense_modulus(3000), device()), 1);
  const GF2nArray a = field(random_polynomial(2049, 1));
  EXPECT_EQ((a.inverse().square() * a * a).at(0), 1);
  EXPECT_TRUE(a == field(a.at(0)));
  EXPECT_FALSE(field.from_buffer(a.buffer()) == a + field(Polynomial::from_exponents({2048})));
}

// Little local memory makes even a short transform take three groups.
TEST_P(Gf2nKernels, ByTransforms) {
  constexpr std::uint32_t bits = 3000;
  constexpr std::uint32_t words = words_for(bits);
  const GF2n ring = GF2n::ring(bits, device());
  const Elements a = random_elements(ring, 2, 1);
  const Polynomial b = random_polynomial(bits, 2);
  for (const std::uint64_t local_bytes : {48 * KiB, KiB}) {
    const auto multiplier =
        make_fourier_product(device(), bits, device().info().carryless_multiply, local_bytes);
    const Buffer out(device(), 2 * 16 * words);
    multiplier->multiply({ring(a).buffer(), words}, {ring(b).buffer(), 0}, nullptr,
                         {out, 2 * words}, Buffer(device(), 2 * 8 * multiplier->room_words()), 2,
                         Stream::default_of(device()));
    for (std::size_t i = 0; i < 2; ++i) {
      EXPECT_EQ(Polynomial::from_bytes(out.slice(i * 16 * words, 16 * words).download()),
                ntl::product(a[i], b));
    }
  }
}

// Only NVIDIA's GPUs take that form by themselves. The first pair is all ones, which fills the
// gaps.
TEST_P(Gf2nKernels, MultipliesByLowWordsOfIntegerProducts) {
  KernelEdit force{"#if LOW_WORDS_ONLY", "#if 1"};
  const Device forced = fake_device(device(), {.on_build = std::ref(force)});
  for (const std::uint64_t n : {32, 128}) expect_products(with_clmul(GF2n(n, forced), false), 149);
  EXPECT_GE(force.texts.size(), 2);
}

}  // namespace
}  // namespace kerngauge::test
