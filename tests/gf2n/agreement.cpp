#include "gf2n/agreement.hpp"

#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/field.hpp"

namespace kerngauge::test {
namespace {

using ops::gf2n::window;
using ops::gf2n::Words;

Elements each(const Elements& all, const std::function<Polynomial(const Polynomial&)>& function) {
  Elements results(all.size());
  std::ranges::transform(all, results.begin(), function);
  return results;
}

Polynomial times(const Polynomial& a, const Polynomial& b, const Polynomial& modulus) {
  return ntl::remainder(ntl::product(a, b), modulus);
}

void expect_sums_and_broadcasts(const GF2n& field, const Elements& a, const Elements& b) {
  const Polynomial modulus = field.modulus();
  Elements sums(a.size());
  std::ranges::transform(a, b, sums.begin(), ntl::sum);
  const Polynomial& one = b.back();
  EXPECT_EQ((field(a) - field(b)).to_list(), sums);
  EXPECT_EQ((field(a) + field(one)).to_list(), each(a, [&](auto& x) { return ntl::sum(x, one); }));
  EXPECT_EQ((field(one) * field(a)).to_list(),
            each(a, [&](auto& x) { return times(x, one, modulus); }));
}

void expect_powers(const GF2n& field, const Elements& a) {
  const Polynomial modulus = field.modulus();
  EXPECT_EQ(field(a).square().to_list(), each(a, [&](auto& x) { return times(x, x, modulus); }));
  std::vector<Exponent> exponents{0, 1, 10};
  if (field.degree() <= 4096)
    exponents.push_back(Exponent::from_hex("1 0000000000000000 9e3779b97f4a7c15"));
  for (const Exponent& exponent : exponents) {
    EXPECT_EQ(field(a).pow(exponent).to_list(),
              each(a, [&](auto& x) { return ntl::power(x, exponent, modulus); }))
        << exponent.magnitude().hex();
  }
}

void expect_linear_maps(const GF2n& field, const Elements& a) {
  const Polynomial modulus = field.modulus();
  EXPECT_EQ(field(a).trace().to_list(), each(a, [&](auto& x) { return ntl::trace(x, modulus); }));
  if (ntl::is_square_free(modulus)) {
    EXPECT_EQ(each(field(a).sqrt().to_list(), [&](auto& x) { return times(x, x, modulus); }), a);
  } else {
    EXPECT_THAT([&] { return field(a).sqrt(); }, throws<InvalidArgument>("repeated factor"));
  }
  Elements wide;
  for (std::size_t i = 0; i < a.size(); ++i)
    wide.push_back(random_polynomial(field.degree() * (i % 6) + i, i));
  EXPECT_EQ(field.reduce(wide).to_list(),
            each(wide, [&](auto& x) { return ntl::remainder(x, modulus); }));
}

void expect_sums_of_products(const GF2n& field, const Elements& a, const Elements& b) {
  const Polynomial modulus = field.modulus();
  Polynomial dot;
  for (std::size_t i = 0; i < a.size(); ++i) dot = ntl::sum(dot, ntl::product(a[i], b[i]));
  EXPECT_EQ(field(a).dot(field(b)).to_list(), Elements{ntl::remainder(dot, modulus)});
  const Elements c = random_elements(field, 3, 3);
  EXPECT_EQ(field(c).evaluate(field(b)).to_list(), each(b, [&](auto& x) {
              return ntl::sum(c[0], times(x, ntl::sum(c[1], times(x, c[2], modulus)), modulus));
            }));
}

}  // namespace

Polynomial random_polynomial(std::uint64_t bits, std::uint64_t seed) {
  return Polynomial::from_words(
      window(ops::gf2n::words_of(random_bytes(bits / 8 + 1, seed)), 0, bits));
}

Polynomial dense_modulus(std::uint64_t n) {
  return ntl::sum(ntl::product(random_polynomial(n - 1, n), 2), Polynomial::from_exponents({n, 0}));
}

Elements random_elements(const GF2n& field, std::size_t count, std::uint64_t seed) {
  const std::uint64_t n = field.degree();
  Elements elements{Polynomial::from_words(window(Words(n / 64 + 1, ~0ULL), 0, n))};
  while (elements.size() < count)
    elements.push_back(random_polynomial(n, seed << 32 | elements.size()));
  return elements;
}

Elements random_units(const GF2n& field, std::size_t count) {
  const Polynomial modulus = field.modulus();
  Elements units;
  for (std::uint64_t seed = 0; units.size() < count; ++seed) {
    const Polynomial element = random_polynomial(field.degree(), seed);
    if (ntl::inverse(element, modulus)) units.push_back(element);
  }
  return units;
}

GF2n with_clmul(const GF2n& field, bool clmul) {
  const DeviceInfo& device = field.device().info();
  // PoCL stands in for the instruction. A GPU's compiler would take minutes over that, or fail.
  if (device.is_gpu && !device.carryless_multiply) return field;
  return GF2n(std::make_shared<ops::gf2n::Field>(
      make_engine(field.device(), field.implementation().engine().modulus(), {.clmul = clmul}),
      field.is_ring()));
}

void expect_products(const GF2n& field, std::size_t count) {
  const Polynomial modulus = field.modulus();
  const Elements a = random_elements(field, count, 1);
  Elements b = random_elements(field, count, 2);
  if (count == 1) b = {random_polynomial(field.degree(), 2)};
  Elements products(count);
  std::ranges::transform(a, b, products.begin(),
                         [&](auto& x, auto& y) { return times(x, y, modulus); });
  const GF2nArray in_place = field(a);
  field.multiply(in_place, field(b), in_place);
  EXPECT_EQ(in_place.to_list(), products) << field.name();
}

void expect_inverses(const GF2n& field, std::size_t count) {
  const Polynomial modulus = field.modulus();
  const Elements units = random_units(field, count);
  EXPECT_EQ(field(units).inverse().to_list(),
            each(units, [&](auto& x) { return *ntl::inverse(x, modulus); }))
      << field.name();
}

void expect_every_operation(const GF2n& field, std::size_t count) {
  SCOPED_TRACE(field.name());
  const Elements a = random_elements(field, count, 1);
  const Elements b = random_elements(field, count, 2);
  expect_products(field, count);
  expect_inverses(field, count);
  expect_sums_and_broadcasts(field, a, b);
  expect_powers(field, a);
  expect_linear_maps(field, a);
  expect_sums_of_products(field, a, b);
}

}  // namespace kerngauge::test
