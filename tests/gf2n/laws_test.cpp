// The laws of a field, on arrays that RapidCheck draws.
#include <rapidcheck.h>

#include "gf2n/agreement.hpp"

namespace kerngauge::test {
namespace {

TEST_ON(all_devices(), Gf2nLaws);

/// Sparse elements and small ones come often, and so does zero.
GF2nArray draw(const GF2n& field, std::size_t count) {
  Elements elements;
  const auto words = rc::gen::container<std::vector<std::uint64_t>>(
      field.degree() / 64 + 1, rc::gen::arbitrary<std::uint64_t>());
  while (elements.size() < count) elements.push_back(Polynomial::from_words(*words));
  return field.reduce(elements);
}

bool same(const GF2nArray& a, const GF2nArray& b) { return a.to_bytes() == b.to_bytes(); }

void for_any_three(const Device& device, const auto& law) {
  const std::vector fields{GF2n(8, device), GF2n(163, device), GF2n(2049, device)};
  EXPECT_TRUE(rc::check([&] {
    const GF2n& field = fields[*rc::gen::inRange<std::size_t>(0, fields.size())];
    const auto count = *rc::gen::inRange<std::size_t>(0, 20);
    law(draw(field, count), draw(field, count), draw(field, count));
  }));
}

using Array = const GF2nArray&;

TEST_P(Gf2nLaws, ProductsAssociateCommuteAndDistribute) {
  for_any_three(device(), [](Array a, Array b, Array c) {
    RC_ASSERT(same(a * b * c, a * (c * b)));
    RC_ASSERT(same(a * (b + c), a * b + a * c));
    RC_ASSERT(same(a + b - b, a * a.field()(1)));
  });
}

TEST_P(Gf2nLaws, DivisionUndoesMultiplicationUnlessByZero) {
  for_any_three(device(), [](Array a, Array b, Array /*c*/) {
    if (std::ranges::count(b.to_list(), Polynomial()) != 0) {
      RC_ASSERT_THROWS_AS(a / b, DivisionByZero);
    } else {
      RC_ASSERT(same(a * b / b, a));
      RC_ASSERT(same(b.pow(-3) * b.pow(5), b.square()));
    }
  });
}

TEST_P(Gf2nLaws, SquaringIsLinearAndKeepsTheTrace) {
  for_any_three(device(), [](Array a, Array b, Array /*c*/) {
    RC_ASSERT(same((a + b).square(), a.square() + b * b));
    RC_ASSERT(same((a.square() * b).sqrt(), a * b.sqrt()));
    RC_ASSERT(same((a.square() + b).trace(), a.trace() + b.trace()));
  });
}

TEST_P(Gf2nLaws, ThePowerTwoToTheNChangesNothing) {
  for_any_three(device(), [](Array a, Array /*b*/, Array /*c*/) {
    const auto rounds = *rc::gen::inRange<std::uint64_t>(1, 100);
    RC_ASSERT(same(a.pow({Polynomial::from_exponents({rounds * a.field().degree()}), false}), a));
  });
}

TEST_P(Gf2nLaws, EvaluationAndDotProductsAreLinear) {
  for_any_three(device(), [](Array a, Array b, Array c) {
    RC_ASSERT(same((a + b).evaluate(c), a.evaluate(c) + b.evaluate(c)));
    RC_ASSERT(same((a + b).dot(c), a.dot(c) + c.dot(b)));
    RC_ASSERT(same(a.evaluate(a.field()(1)), a.dot(a.field()(1))));
  });
}

}  // namespace
}  // namespace kerngauge::test
