// The parts of a callable's measurement: its timeline, and copies of its arrays.
#include "measure/calls/reshape.hpp"
#include "measure/calls/timeline.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

using measure::Activity;
using Kind = Activity::Kind;

constexpr measure::LaunchGaps usual_gaps{.on_stream_ns = 1000, .in_graph_ns = 300};

/// The span and the narrowed time in nanoseconds, and the pieces, of work between two marks.
std::array<long, 3> timed(std::vector<Activity> work) {
  work.insert(work.begin(), {{0, 5}, {10, 20, Kind::mark}, {30, 900, Kind::gate}});
  work.insert(work.end(), {{90'000, 90'010, Kind::mark}, {91'000, 99'000}});
  const measure::Timeline line = measure::timeline_of(work, usual_gaps).value();
  return {std::lround(1e9 * line.span.count()), std::lround(1e9 * line.narrowed.count()),
          static_cast<long>(line.pieces)};
}

TEST(Timeline, RunsFromTheFirstStartToTheLastEndOfAnyStream) {
  using testing::ElementsAre;
  EXPECT_THAT(timed({}), ElementsAre(0, 0, 0));
  EXPECT_THAT(timed({{1000, 2250}}), ElementsAre(1250, 1250, 1));
  EXPECT_THAT(timed({{1000, 9000}, {2000, 3000}, {5000, 6000}}), ElementsAre(8000, 8000, 3));
  EXPECT_THAT(timed({{1000, 3000, Kind::gate}}), ElementsAre(2000, 2000, 1)) << "a user's kernel";
}

TEST(Timeline, LosesOnlyWhatAGraphWouldSaveOfEachGap) {
  EXPECT_EQ(timed({{1000, 2000}, {3000, 4000}})[1], 2300);
  EXPECT_EQ(timed({{1000, 2000}, {2100, 3100}})[1], 2100);
  EXPECT_EQ(timed({{1000, 2000}, {52'000, 53'000}})[1], 51'300);
}

TEST(Timeline, NeedsBothMarks) {
  const std::vector<Activity> trace{{10, 20, Kind::mark}, {30, 40}, {50, 60, Kind::mark}};
  EXPECT_FALSE(measure::timeline_of(std::span(trace).first(2), usual_gaps));
  EXPECT_FALSE(measure::gap_between_marks(std::span(trace).first(2)));
  EXPECT_EQ(measure::gap_between_marks(trace), 30);
}

TEST_ON(all_devices(), Reshaping);

measure::Store counting(const Device& device, const measure::Element& type, unsigned count) {
  measure::Values values(type, count);
  for (unsigned i = 0; i < count; ++i) EXPECT_TRUE(values.set(i, static_cast<double>(i)));
  return {type, Buffer(device, values.bytes)};
}

std::vector<double> numbers_in(const measure::Store& store, const Stream& stream) {
  const measure::Values values = store.read(0, store.size(), stream);
  std::vector<double> numbers(values.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = values[i];
  return numbers;
}

TEST_P(Reshaping, PacksByAnyStrides) {
  const Stream stream(device());
  for (const measure::Element& type : {measure::u8, measure::bf16, measure::f32, measure::i64}) {
    const measure::Layout layout{type, {2, 2, 3}, {0, 1, -4}};
    ASSERT_EQ(layout.span(), 10);
    const measure::View view{"", layout, counting(device(), type, 10)};
    const Buffer packed(device(), layout.count() * type.bytes);
    pack(view, packed, stream);
    const std::vector<double> expected{8, 4, 0, 9, 5, 1, 8, 4, 0, 9, 5, 1};
    EXPECT_EQ(numbers_in({type, packed}, stream), expected) << type.name;
    EXPECT_EQ(numbers_in(measure::Store(packed_on_host(view, stream)), stream), expected);
  }
}

TEST_P(Reshaping, WidensExactlyAndVariesEachNumberByItself) {
  const Stream stream(device());
  const measure::Store array = counting(device(), measure::f16, 2000);
  const std::vector<double> before = numbers_in(array, stream);
  vary(array, 1, 0, stream);
  EXPECT_EQ(numbers_in(widened(array, stream), stream), before);
  vary(array, 1, 1, stream);
  const std::vector<double> after = numbers_in(array, stream);
  std::vector<double> factors;
  for (std::size_t i = 1; i < after.size(); ++i) factors.push_back(after[i] / before[i]);
  EXPECT_EQ(after[0], 0);
  EXPECT_NEAR(std::ranges::min(factors), 0.44, 0.01);
  EXPECT_THAT(std::ranges::max(factors), testing::AllOf(testing::Gt(0.99), testing::Le(1)));
}

}  // namespace
}  // namespace kerngauge::test
