// Windows and estimates, from readings that are made up.
#include "measure/energy/estimates.hpp"

#include <gmock/gmock.h>

#include <random>

namespace kerngauge::measure::energy {
namespace {

TEST(Traces, TakeTimeWorkAndEnergyFromTheSameSteps) {
  // 500 W in steps of 0.1 s, of which one is seen late and one is missed.
  std::vector<Reading> readings;
  for (const int step : {0, 1, 2, 3, 5, 6, 7, 8})
    readings.push_back({0.03 + 0.1 * step + (step == 6 ? 0.03 : 0), 50.0 * step});
  const std::vector<Milestone> work{{0, 0}, {0.13, 0}, {0.43, 300}, {1.03, 1500}};
  const Window window = Trace(readings, work, 0.103).window({2, 5});
  EXPECT_NEAR(window.time, 0.4, 1e-9);
  EXPECT_NEAR(window.watts, 500, 1e-6);
  EXPECT_NEAR(window.rate, (700 - 100) / 0.4, 1e-6);
  EXPECT_NEAR(Trace(readings, work, std::nullopt).window({2, 5}).time, 0.43, 1e-9);
}

TEST(Traces, KeepTheBeatWhenNearlyHalfOfTheStepsAreSeenLate) {
  std::vector<Reading> readings;
  for (const char delay : std::string_view("0110001000111100000101001011000101001101")) {
    const auto step = static_cast<double>(readings.size());
    readings.push_back({0.1 * step + (delay == '1' ? 0.015 : 0), 45 * step});
  }
  const Trace trace(readings, {}, 0.1);
  for (std::size_t first = 0; first + 2 < readings.size(); ++first) {
    EXPECT_NEAR(trace.window({first, first + 2}).watts, 450, 1e-6);
    EXPECT_NEAR(trace.window({first, first + 2}).start, 0.1 * static_cast<double>(first), 1e-9);
  }
}

TEST(Traces, LeaveIrregularStepsAsTheyWereSeen) {
  const std::vector<Reading> readings{{0, 0},     {0.07, 7},  {0.2, 20},
                                      {0.33, 33}, {0.39, 39}, {0.52, 52}};
  EXPECT_NEAR(Trace(readings, {}, 0.1).window({1, 3}).watts, 100, 1e-9);
}

/// 120 W, and 6 J for each unit of work.
Window on_the_line(double rate, double noise = 0) {
  return {.watts = (120 + 6 * rate) * (1 + noise), .rate = rate};
}

TEST(Estimates, AMarginalCostLeavesOutBasePowerAndEachLaunchsOwnCost) {
  const auto launch_of = [](double work) {
    const double time = 0.5 + work / 100;
    return Window{.watts = (120 * time + 6 * work + 77) / time, .rate = work / time};
  };
  const Pair pair{400, 100, {2, {launch_of(400), launch_of(100)}}};
  const results::Estimate cost = marginal(pair, {120, 110, 130});
  EXPECT_NEAR(cost.value, 6, 1e-9);
  EXPECT_NEAR(cost.high, 6.1, 1e-9) << "10 W for a hundredth of a second";
}

TEST(Estimates, AnEmptyLoopIsTakenOffAWholeCall) {
  // A turn costs 2 J, and the operation in it 6 J more.
  const Window whole{.watts = 120 + 8 * 50, .rate = 50};
  const Window empty{.watts = 120 + 2 * 200, .rate = 200};
  EXPECT_NEAR(marginal({400, 400, {2, {whole, empty}}, true}, {120, 120, 120}).value, 6, 1e-9);
}

TEST(Estimates, AtTheCapAnIntervalAllowsForVoltagesThatDiffer) {
  const Window at_higher_voltage{.watts = 120 + 7 * 80, .rate = 80};
  const Pair pair{400, 100, {3, {on_the_line(80), at_higher_voltage}}};
  EXPECT_LT(marginal(pair, {120, 119, 121}).high, 5.7) << "the rounds agree, and are all too low";
  EXPECT_GE(marginal_at_cap(pair, {120, 119, 121}).high, 6);
}

TEST(Estimates, ABaseNeedsRatesThatDiffer) {
  EXPECT_NEAR(intercept(std::vector{on_the_line(1), on_the_line(2), on_the_line(2), on_the_line(1)})
                  .value()
                  .value,
              120, 1e-9);
  EXPECT_FALSE(
      intercept(std::vector{on_the_line(10), on_the_line(11), on_the_line(12), on_the_line(13)}));
  EXPECT_FALSE(intercept(std::vector{on_the_line(1), on_the_line(4)}));
}

TEST(Estimates, TwoBasesThatDisagreeGiveAnIntervalThatHoldsBoth) {
  const auto both = pooled({{110, 109, 111}}, {{130, 129, 131}}).value();
  EXPECT_LT(both.low, 110);
  EXPECT_GT(both.high, 130);
  EXPECT_NEAR(pooled({{110, 100, 120}}, {{118, 117, 119}}).value().value, 117.9, 0.05);
  EXPECT_EQ(pooled(std::nullopt, {{130, 129, 131}}).value().value, 130);
}

TEST(Estimates, IntervalsHoldTheTruthNineteenTimesInTwenty) {
  std::mt19937_64 chance(1);
  std::normal_distribution<double> noise(0, 0.01);
  int bases = 0;
  int costs = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<Window> windows;
    for (const double rate : {20, 40, 60, 80, 80, 60, 40, 20})
      windows.push_back(on_the_line(rate, noise(chance)));
    const results::Estimate base = intercept(windows).value();
    Pair pair{400, 100};
    while (pair.rounds.size() < 4)
      pair.rounds.emplace_back(on_the_line(80, noise(chance)), on_the_line(78, noise(chance)));
    const results::Estimate cost = marginal(pair, base);
    bases += base.low < 120 && base.high > 120 ? 1 : 0;
    costs += cost.low < 6 && cost.high > 6 ? 1 : 0;
  }
  EXPECT_NEAR(bases, 950, 20);
  EXPECT_THAT(costs, testing::AllOf(testing::Gt(940), testing::Lt(995)));
}

}  // namespace
}  // namespace kerngauge::measure::energy
