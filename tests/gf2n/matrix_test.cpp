// Matrices, and the calls that rearrange elements.
#include <rapidcheck.h>

#include "gf2n/agreement.hpp"
#include "ops/gf2n/field.hpp"
#include "ops/gf2n/matrix/kernel_product.hpp"

namespace kerngauge::test {
namespace {

GF2nArray random_matrix(const GF2n& field, std::size_t rows, std::size_t columns,
                        std::uint64_t seed = 1) {
  return field.random(rows * columns, seed).reshape(rows, columns);
}

/// Holds the corners of a product, and a seeded choice of its other elements, against NTL.
void expect_product(const GF2nArray& a, const GF2nArray& b, const GF2nArray& product) {
  SCOPED_TRACE(testing::Message() << a.field().name() << ": " << a.rows() << " x " << a.columns()
                                  << " x " << b.columns());
  ASSERT_EQ(product.rows(), a.rows());
  ASSERT_EQ(product.columns(), b.columns());
  const Elements x = a.to_list();
  const Elements y = b.to_list();
  const Elements got = product.to_list();
  auto places = subset_of(got.size(), std::min<std::size_t>(got.size(), 20000 / a.columns() + 1));
  places.insert(places.end(), {0, b.columns() - 1, got.size() - b.columns(), got.size() - 1});
  for (const std::size_t at : places) {
    Polynomial sum;
    for (std::size_t k = 0; k < a.columns(); ++k) {
      sum = ntl::sum(sum, ntl::product(x[at / b.columns() * a.columns() + k],
                                       y[k * b.columns() + at % b.columns()]));
    }
    ASSERT_EQ(got[at], ntl::remainder(sum, a.field().modulus())) << at;
  }
}

void expect_matmul(const GF2n& field, std::size_t rows, std::size_t inner, std::size_t columns) {
  const GF2nArray a = random_matrix(field, rows, inner, 1);
  const GF2nArray b = random_matrix(field, inner, columns, 2);
  expect_product(a, b, a.matmul(b));
}

TEST_ON(all_targets(), ShortFields);

TEST_P(ShortFields, MultiplyUnderAnyModulus) {
  const bool all = device().info().api == Api::cpu;
  for (std::uint64_t n = 2; n <= 16; n += all ? 1 : 11) {
    for (const GF2n& ring : {GF2n(n, device()), GF2n::ring(n, dense_modulus(n), device())}) {
      expect_products(ring, 700);
      expect_matmul(ring, 5, 7, 1100);
    }
  }
}

TEST_ON(all_devices(), Matrices);

TEST_P(Matrices, MultiplyInEveryKindOfField) {
  for (const std::uint64_t n : {8, 24, 64, 128, 233}) {
    const GF2n field(n, device());
    expect_matmul(field, 37, 9, 70);
    expect_matmul(field, 70, 33, 3);
    expect_matmul(field, 2, 1000, 2);
    expect_matmul(field, 9, 259, 1);
    expect_matmul(field, 1, 1, 1);
  }
  expect_matmul(GF2n(8, device()), 70, 300, 1031);
  expect_matmul(with_clmul(GF2n(128, device()), !device().info().carryless_multiply), 9, 5, 66);
  expect_matmul(GF2n::ring(571, dense_modulus(571), device()), 3, 4, 5);
  expect_matmul(with_clmul(GF2n(2048, device()), true), 2, 3, 5);
  expect_matmul(GF2n(2049, device()), 3, 4, 2);
}

TEST_P(Matrices, TakeVectorsAndEmptySidesAsNumpyDoes) {
  const GF2n field(8, device());
  const GF2nArray a = field({1, 2, 3, 4, 5, 6}).reshape(2, 3);
  EXPECT_TRUE(a.matmul(field({1, 0, 1})) == field({2, 2}));
  EXPECT_TRUE(field({1, 1}).matmul(a) == field({5, 7, 5}));
  EXPECT_TRUE(field({1, 1}).matmul(field({2, 3})) == field(1));
  const GF2nArray none = field.zeros(0);
  EXPECT_TRUE(none.reshape(2, 0).matmul(none.reshape(0, 3)) == field.zeros(6).reshape(2, 3));
  EXPECT_TRUE(none.reshape(0, 3).sum(0) == field.zeros(3));
  EXPECT_EQ(field.invert(none.reshape(0, 0)).size(), 0);
  EXPECT_FALSE(a == a.flat());
  EXPECT_TRUE(a + field({1, 0, 0}) == field({0, 2, 3, 5, 5, 6}).reshape(2, 3));
  EXPECT_TRUE(field({1, 2}).reshape(2, 1) * field({1, 2, 3}) ==
              field({1, 2, 3, 2, 4, 6}).reshape(2, 3));
  EXPECT_TRUE(field(1) / a == a.inverse());
  EXPECT_TRUE(a / field({1, 1, 1}) == a);
}

TEST_P(Matrices, TransposeAndSumAlongEitherAxis) {
  for (const std::uint64_t n : {8, 16, 163}) {
    const GF2n field(n, device());
    for (const auto& [rows, columns] : {std::pair(70, 131), {5000, 3}, {2, 9000}}) {
      const GF2nArray a = random_matrix(field, rows, columns);
      const Elements all = a.to_list();
      Elements turned(all.size());
      Elements down(columns);
      Elements across(rows);
      for (std::size_t i = 0; i < all.size(); ++i) {
        turned[i % columns * rows + i / columns] = all[i];
        down[i % columns] = ntl::sum(down[i % columns], all[i]);
        across[i / columns] = ntl::sum(across[i / columns], all[i]);
      }
      EXPECT_TRUE(a.transpose() == field(turned).reshape(columns, rows));
      EXPECT_TRUE(a.sum(0) == field(down));
      EXPECT_TRUE(a.sum(1) == field(across));
      EXPECT_TRUE(a.sum() == field(down).dot(field(1)));
    }
  }
}

// In GF(4), zero pivots and singular matrices are common.
TEST_P(Matrices, InvertAndSolveOrAreSingular) {
  std::array<int, 2> seen{};
  for (const auto& [n, size, tries] :
       {std::tuple(2, 70, 8), {8, 150, 1}, {128, 67, 1}, {2049, 3, 1}}) {
    const GF2n field(n, device());
    for (int seed = 0; seed < tries; ++seed) {
      const GF2nArray a = random_matrix(field, size, size, seed);
      const bool singular = std::cmp_less(a.rank(), size);
      ++seen[singular ? 1 : 0];
      if (singular) {
        EXPECT_THAT([&] { return field.invert(a); }, throws<SingularMatrix>("its rank is"));
        continue;
      }
      EXPECT_TRUE(field.invert(a).matmul(a) == field.identity(size));
      for (const GF2nArray& b : {field.random(size, 9), random_matrix(field, size, size + 2, 9)})
        EXPECT_TRUE(a.matmul(field.solve(a, b)) == b);
    }
  }
  EXPECT_THAT(seen, testing::Each(testing::Gt(0)));
}

TEST_P(Matrices, HaveTheRankOfTheirNarrowestFactor) {
  const GF2n field(64, device());
  for (const std::size_t rank : {0, 1, 64, 77}) {
    const GF2nArray a =
        random_matrix(field, 90, rank, 1).matmul(random_matrix(field, rank, 140, 2));
    EXPECT_EQ(a.rank(), rank);
    EXPECT_EQ(a.transpose().rank(), rank);
    // The first panels hold no pivot.
    EXPECT_EQ(field.concatenate({field.zeros(140 * 70).reshape(140, 70), a.transpose()}, 1).rank(),
              rank);
  }
}

Selection any_selection(std::size_t size) {
  const auto position = rc::gen::inRange<std::size_t>(0, size);
  if (*rc::gen::arbitrary<bool>())
    return Selection::of(*rc::gen::container<std::vector<std::size_t>>(position));
  const std::size_t first = *position;
  const auto step = *rc::gen::inRange<std::ptrdiff_t>(-3, 4);
  const std::size_t most =
      step == 0 ? 3 : (step < 0 ? first : size - 1 - first) / std::abs(step) + 1;
  return Selection::range(first, *rc::gen::inRange<std::size_t>(0, most + 1), step);
}

TEST_P(Matrices, SelectAndAssignAsALoopWould) {
  const std::vector fields{GF2n(8, device()), GF2n(163, device())};
  EXPECT_TRUE(rc::check([&] {
    const GF2n& field = fields[*rc::gen::inRange(0, 2)];
    const GF2nArray a = random_matrix(field, 40, 9);
    const Selection rows = any_selection(40);
    const Selection columns = any_selection(9);
    const GF2nArray values = random_matrix(field, *rc::gen::element(rows.size(), std::size_t{1}),
                                           *rc::gen::element(columns.size(), std::size_t{1}), 2);
    const Elements before = a.to_list();
    const Elements given = values.to_list();
    Elements after = before;
    Elements chosen;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      for (std::size_t c = 0; c < columns.size(); ++c) {
        chosen.push_back(before[rows[r] * 9 + columns[c]]);
        after[rows[r] * 9 + columns[c]] =
            given[r % values.rows() * values.columns() + c % values.columns()];
      }
    }
    RC_ASSERT(a.select(rows, columns).to_list() == chosen);
    a.assign(rows, columns, values);
    RC_ASSERT(a.to_list() == after);
  }));
}

TEST_P(Matrices, AreJoinedMaskedAndAssignedToThemselves) {
  const GF2n field(8, device());
  const GF2nArray a = field({1, 0, 3, 0});
  EXPECT_TRUE(field.concatenate({a, field.zeros(0), field(9)}) == field({1, 0, 3, 0, 9}));
  const GF2nArray square = a.reshape(2, 2);
  EXPECT_TRUE(field.concatenate({square, square}, 1) ==
              field({1, 0, 1, 0, 3, 0, 3, 0}).reshape(2, 4));
  EXPECT_TRUE(field.concatenate({square, square}) == field.concatenate({a, a}).reshape(4, 2));
  a.assign(Selection::where(a.zero_mask()), field(7));
  a.assign(Selection::range(3, 4, -1), a);
  EXPECT_TRUE(square.flat() == field({7, 3, 7, 1}));
  const GF2nArray many = field.zeros(21);
  field.add(a, field(1), many.view(16, 4));
  EXPECT_TRUE(many.part(15, 6) == field({0, 6, 2, 6, 0, 0}));
  EXPECT_THAT([&] { return many.view(1, 4); }, throws<InvalidArgument>("multiple of 16"));
}

TEST_P(Matrices, MultiplyAddAndRaiseEachElementToItsOwnPower) {
  for (const std::uint64_t n : {8, 16, 233, 2049}) {
    const GF2n field(n, device());
    const GF2nArray a = field(random_units(field, 5));
    const GF2nArray sum = field.random(5, 2);
    const GF2nArray right = (sum + a * a.square()) * field(2);
    field.multiply_add(a, a.square(), sum);
    field.multiply_add(sum, field(3), sum);
    EXPECT_TRUE(sum == right) << n;
    const std::vector<Exponent> exponents{
        0, 1, -3, 1000, Exponent::from_hex(n < 999 ? "1 00000000 00000005" : "5")};
    const Elements got = a.pow_each(exponents).to_list();
    for (std::size_t i = 0; i < 5; ++i) EXPECT_EQ(got[i], a.pow(exponents[i]).at(i)) << n;
  }
  const GF2n field(8, device());
  EXPECT_TRUE(field(2).pow_each({0, 7, 8}) == field({1, 128, 27}));
  EXPECT_TRUE(field({0, 0, 2}).pow_each({0, 3, -1}) == field({1, 0, 141}));
  EXPECT_THAT([&] { return field({0, 0}).pow_each({1, -1}); }, throws<DivisionByZero>("element 1"));
}

TEST_P(Matrices, RandomElementsUseEveryBitAndNoOther) {
  for (const std::uint64_t n : {3, 8, 13, 32, 64, 65}) {
    const GF2n field(n, device());
    const GF2nArray a = field.random(1001, 7);
    EXPECT_EQ(field.from_bytes(a.to_bytes()).to_list(),
              GF2n(n, Device("cpu")).random(1001, 7).to_list());
    EXPECT_FALSE(a == field.random(1001, 8));
    for (std::uint64_t bit = 0; bit < n; bit += n / 3) {
      const auto has_it = [&](const Polynomial& x) {
        return ops::gf2n::bit(x.words(), n - 1 - bit);
      };
      EXPECT_NEAR(static_cast<double>(std::ranges::count_if(a.to_list(), has_it)), 500, 80);
    }
  }
}

TEST_P(Matrices, ReduceAFewLongPolynomials) {
  for (const std::uint64_t n : {8, 13, 64, 233}) {
    const GF2n field(n, device());
    const Elements all{random_polynomial(1100 * n + 5, 1), random_polynomial(1100 * n + 3, 2)};
    EXPECT_EQ(field.reduce({all[0]}).at(0), ntl::remainder(all[0], field.modulus()));
    EXPECT_EQ(field.reduce(all).at(1), ntl::remainder(all[1], field.modulus()));
  }
}

TEST_P(Matrices, ShapesThatDoNotFitAreRefusedAndNothingIsWritten) {
  const GF2n field(8, device());
  const GF2nArray a = random_matrix(field, 2, 3);
  const Selection two = Selection::range(0, 2);
  const std::vector<std::pair<std::function<void()>, const char*>> calls{
      {[&] { std::ignore = a.matmul(a); }, "3 and 2 must be equal"},
      {[&] { std::ignore = a.reshape(4, 2); }, "do not make a 4 x 2"},
      {[&] { std::ignore = a.reshape((1ULL << 63) + 3, 2); }, "do not make"},
      {[&] { std::ignore = a + a.transpose(); }, "do not match"},
      {[&] { std::ignore = a.dot(a); }, "takes vectors"},
      {[&] { std::ignore = a.sum(2); }, "no axis 2"},
      {[&] { std::ignore = a.flat().rank(); }, "takes a matrix"},
      {[&] { std::ignore = a.evaluate(a); }, "coefficients are a vector"},
      {[&] { std::ignore = a.pow_each({1, 2}); }, "2 exponents"},
      {[&] { std::ignore = field.invert(a); }, "square matrix, not a 2 x 3"},
      {[&] { std::ignore = field.solve(field.identity(3), a); }, "right side of 3 rows"},
      {[&] { std::ignore = field.concatenate({a, a.transpose()}); }, "cannot be joined"},
      {[&] { std::ignore = a.select(Selection::range(1, 3, -1)); }, "index -1 is outside"},
      {[&] { std::ignore = a.select(Selection::range(0, 5, 1LL << 62)); }, "is outside"},
      {[&] { field.add(a, a, a.reshape(3, 2)); }, "`out` is a 3 x 2"},
      {[&] { a.assign(Selection::of({0, 6}), field(1)); }, "index 6 is outside"},
      {[&] { a.assign(two, two, a); }, "cannot go in the place of 2 x 2"},
      {[&] { a.assign(two, GF2n(7, device())(1)); }, "moduli differ"}};
  for (const auto& [call, words] : calls) EXPECT_THAT(call, throws<InvalidArgument>(words));
  EXPECT_TRUE(a == random_matrix(field, 2, 3));
  const GF2n ring = GF2n::ring(4, 0b10101, device());
  EXPECT_THAT([&] { return ring(7).reshape(1, 1).rank(); },
              throws<DivisionByZero>("needs a field"));
}

// The data is so small that Oclgrind can follow it.
TEST_ON(kernel_devices(), MatrixKernels);

TEST_P(MatrixKernels, ByTilesAndMoves) {
  const GF2n field(128, device());
  expect_matmul(field, 3, 2, 33);
  expect_matmul(field, 2, 70, 1);
  expect_matmul(GF2n(8, device()), 1, 257, 1);
  const GF2nArray a = random_matrix(field, 33, 2);
  EXPECT_TRUE(a.transpose().select(Selection::of({1, 0}), Selection::range(32, 1)) ==
              a.select(Selection::range(65, 2, -1)).reshape(2, 1));
  EXPECT_TRUE(field({3, 3}).pow_each({1, 2}) == field({3, 5}));
}

TEST_P(MatrixKernels, ByPlanesOfBits) {
  const bool small = !device().info().is_gpu;
  for (const std::uint64_t n : {small ? 2 : 8, 3}) {
    const GF2n field(n, device());
    const GF2nArray a = random_matrix(field, small ? 17 : 150, 260, 1);
    const GF2nArray b = random_matrix(field, 260, small ? 10 : 75, 2);
    const GF2nArray out = random_matrix(field, a.rows(), b.columns(), 3);
    ops::gf2n::KernelMatrixProduct(field.implementation().engine(), false, {})
        .by_planes({a.buffer(), b.buffer(), out.buffer(), a.rows(), 260, b.columns()},
                   Stream::default_of(device()));
    expect_product(a, b, out);
  }
}

}  // namespace
}  // namespace kerngauge::test
