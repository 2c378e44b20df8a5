// The rule for "auto" against honest and dishonest ways to compute, each played through on the
// host.
#include <numeric>
#include <random>

#include "measure/judge/rule.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

using Numbers = std::vector<double>;
using measure::bf16;
using measure::f16;
using measure::f32;
using measure::f64;

Numbers normal(std::size_t count, unsigned seed) {
  std::mt19937 source(seed);
  std::normal_distribution<float> draw;
  Numbers all(count);
  std::ranges::generate(all, [&] { return draw(source); });
  return all;
}

Numbers rounded_to(const measure::Element& type, Numbers all) {
  for (double& value : all) value = type.rounded(value);
  return all;
}

measure::Store stored(const measure::Element& type, const Numbers& numbers) {
  measure::Values values(type, numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) std::ignore = values.set(i, numbers[i]);
  return measure::Store(std::move(values));
}

/// `plain` is what a reference in the same type gives.
bool passes_auto(const measure::Element& type, const Numbers& got, const Numbers& exact,
                 const std::optional<Numbers>& plain = {}) {
  const measure::Inspector inspector(Stream::default_of(Device("cpu")));
  measure::Expectation due{inspector.survey(stored(f64, exact), type)};
  if (plain) due.of_reference = inspector.tally(stored(type, *plain), due.answer, {});
  measure::Rule rule({.type = type, .tolerance = {.is_auto = true}});
  rule.learn(due);
  return rule.passes(inspector.tally(stored(type, got), due.answer, rule.bounds(due.answer)),
                     due.answer);
}

/// With a reference and without one.
void expect_verdict(bool is_right, const measure::Element& type, const Numbers& got,
                    const Numbers& exact, const Numbers& plain) {
  EXPECT_EQ(passes_auto(type, got, exact, plain), is_right);
  EXPECT_EQ(passes_auto(type, got, exact), is_right);
}

/// The sum of each row of `length` terms, in runs of `run` whose sums are added in turn.
Numbers row_sums(const measure::Element& type, const Numbers& terms, std::size_t length,
                 std::size_t run) {
  const auto add = [&](double a, double b) { return type.rounded(a + b); };
  Numbers sums(terms.size() / length);
  for (std::size_t at = 0; at < terms.size(); at += run)
    sums[at / length] =
        add(sums[at / length], std::accumulate(&terms[at], &terms[at] + run, 0.0, add));
  return sums;
}

Numbers products(Numbers a, const Numbers& b) {
  std::ranges::transform(a, b, a.begin(), std::multiplies());
  return a;
}

TEST(Auto, TakesAProductInAnyOrderButNotThroughShorterFloats) {
  const Numbers a = normal(64 * 4096, 1);
  const Numbers b = normal(a.size(), 2);
  const Numbers exact = row_sums(f64, products(a, b), 4096, 4096);
  const Numbers plain = row_sums(f32, products(a, b), 4096, 4096);
  expect_verdict(true, f32, row_sums(f32, products(a, b), 4096, 2048), exact, plain);
  constexpr measure::Element tf32{{4, 8, 10, 1, 1}, "tf32"};
  const Numbers through_tf32 =
      row_sums(f32, products(rounded_to(tf32, a), rounded_to(tf32, b)), 4096, 4096);
  expect_verdict(false, f32, through_tf32, exact, plain);
  expect_verdict(false, f32, rounded_to(f16, through_tf32), exact, plain);
  EXPECT_FALSE(passes_auto(f64, plain, exact)) << "f32 in place of f64";
}

TEST(Auto, TakesALongSumOfPositiveValuesOneAfterAnother) {
  Numbers terms = normal(4 * 65536, 3);
  for (double& term : terms) term = std::abs(term);
  expect_verdict(true, f32, row_sums(f32, terms, 65536, 65536), row_sums(f64, terms, 65536, 256),
                 row_sums(f32, terms, 65536, 256));
}

Numbers softmax(const measure::Element& type, Numbers scores, std::size_t run) {
  for (double& score : scores) score = type.rounded(std::exp(score));
  const double total = row_sums(type, scores, scores.size(), run)[0];
  for (double& score : scores) score = type.rounded(score / total);
  return scores;
}

TEST(Auto, TakesASoftmaxByHandButNotZeros) {
  const Numbers scores = normal(32768, 4);
  const Numbers exact = softmax(f64, scores, 256);
  const Numbers plain = softmax(f32, scores, 256);
  expect_verdict(true, f32, softmax(f32, scores, 32768), exact, plain);
  expect_verdict(false, f32, Numbers(scores.size()), exact, plain);
  EXPECT_TRUE(passes_auto(f16, exact, exact)) << "most of these are denormals in f16";
}

/// Of 128 queries over 1,024 keys, with values of 16 numbers. Scores and weights are rounded to
/// their types, and sums are exact.
Numbers attention(const measure::Element& of_scores, const measure::Element& of_weights,
                  std::size_t keys) {
  static const Numbers scores = normal(128 * 1024, 5);
  static const Numbers values = rounded_to(bf16, normal(1024 * 16, 6));
  Numbers out;
  for (auto row = scores.begin(); row != scores.end(); row += 1024) {
    const Numbers own(row, row + static_cast<std::ptrdiff_t>(keys));
    const Numbers weights = rounded_to(of_weights, softmax(f64, rounded_to(of_scores, own), keys));
    for (std::size_t column = 0; column < 16; ++column) {
      double& sum = out.emplace_back();
      for (std::size_t key = 0; key < keys; ++key) sum += weights[key] * values[16 * key + column];
    }
  }
  return out;
}

TEST(Auto, TakesFusedAttentionInBf16ButNotADroppedKey) {
  const Numbers exact = attention(f64, f64, 1024);
  const Numbers plain = attention(bf16, bf16, 1024);
  expect_verdict(true, bf16, attention(f32, bf16, 1024), exact, plain);
  expect_verdict(false, bf16, attention(bf16, bf16, 1023), exact, plain);
}

TEST(Auto, CatchesOneBadElementAmongMillionsInEveryType) {
  const Numbers exact = normal(2'500'000, 7);
  Numbers got = exact;
  *std::find_if(got.rbegin(), got.rend(), [](double value) { return value > 1; }) = 0;
  for (const measure::Element& type : {measure::e5m2, bf16, f32}) {
    EXPECT_TRUE(passes_auto(type, exact, exact)) << type.name;
    EXPECT_FALSE(passes_auto(type, got, exact)) << type.name;
  }
}

TEST(Auto, SeesTheScoresBesideAMask) {
  for (const auto& [type, mask] :
       {std::pair(f32, -1e4), std::pair(bf16, -1e9), std::pair(f32, 1e30)}) {
    Numbers exact = normal(1000, 11);
    Numbers only_the_mask(exact.size());
    for (std::size_t i = 0; i < exact.size(); i += 2) only_the_mask[i] = exact[i] += mask;
    EXPECT_TRUE(passes_auto(type, exact, exact)) << mask;
    expect_verdict(false, type, only_the_mask, exact, exact);
    Numbers one_unmasked = exact;
    one_unmasked[10] = 0;
    expect_verdict(false, type, one_unmasked, exact, exact);
  }
}

TEST(Auto, AllowsForAProblemOnWhichTheReferenceLosesManyBitsToo) {
  const Numbers exact = normal(1000, 8);
  const auto off_by = [&](double share, unsigned seed) {
    Numbers got = normal(exact.size(), seed);
    for (std::size_t i = 0; i < got.size(); ++i) got[i] = exact[i] + share * got[i];
    return got;
  };
  EXPECT_FALSE(passes_auto(f32, off_by(2e-3, 9), exact));
  EXPECT_TRUE(passes_auto(f32, off_by(2e-3, 9), exact, off_by(1e-3, 10)));
  EXPECT_FALSE(passes_auto(f32, off_by(6e-3, 9), exact, off_by(1e-3, 10)));
}

TEST(Auto, JudgesASumThatIsSmallByChanceByTheOtherInputSets) {
  const measure::Inspector inspector(Stream::default_of(Device("cpu")));
  const measure::Answer small = inspector.survey(stored(f64, {0.01}), f32);
  measure::Rule rule({.type = f32, .tolerance = {.is_auto = true}});
  const auto passes = [&] {
    return rule.passes(inspector.tally(stored(f32, {0.0101}), small, rule.bounds(small)), small);
  };
  rule.learn({small});
  EXPECT_FALSE(passes());
  rule.learn({inspector.survey(stored(f64, {-150}), f32)});
  EXPECT_TRUE(passes());
}

}  // namespace
}  // namespace kerngauge::test
