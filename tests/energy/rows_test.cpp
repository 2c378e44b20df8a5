// Rows with energy, from sensors that follow the clock.
#include <fmt/format.h>

#include <thread>

#include "fakes/copy_benchmark.hpp"
#include "fakes/fake_device.hpp"
#include "report/cells.hpp"
#include "report/csv.hpp"
#include "results/json.hpp"
#include "results/reading.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using namespace std::chrono_literals;
using measure::energy::Meter;
using results::Row;
using results::Status;
using testing::Contains;
using testing::HasSubstr;

struct Script {
  std::function<double(double seconds)> joules = [](double seconds) { return 100 * seconds; };
  double period = 0.001;
  measure::energy::State state;
  unsigned other_processes = 0;
};

class ScriptedSensor final : public measure::energy::Sensor {
 public:
  explicit ScriptedSensor(Script script) : script_(std::move(script)) { has_counter = true; }

  std::optional<double> joules() override {
    return script_.joules(std::floor(clock_.elapsed().count() / script_.period) * script_.period);
  }
  measure::energy::State state() override { return script_.state; }
  std::optional<unsigned> other_processes() override { return script_.other_processes; }

 private:
  Script script_;
  Stopwatch clock_;
};

Row with_energy(const Script& script, const suites::Benchmark& benchmark,
                const Device& device = Device("cpu"),
                const std::vector<std::string>& settings = {}) {
  Meter meter(std::make_unique<ScriptedSensor>(script), 50ms);
  const Row row = run::make_plan({&benchmark}, {device.info()}, settings, false)[0].rows[0];
  const measure::Job job{.device = device,
                         .work = benchmark.work(device.info(), row.params),
                         .prepare = [&] { return benchmark.prepare(device, row.params, 1); },
                         .meter = [&](const Device&) -> Meter& { return meter; }};
  return measure::measure(row, job, {.min_time = 2ms, .energy = true});
}

const suites::Benchmark copy = copy_benchmark("copy", copy_well);

TEST(EnergyRows, AShortLaunchIsLoopedForManyOfASlowCountersSteps) {
  const Row row = with_energy({.period = 0.1, .state = {.watts = 101, .celsius = 60}}, copy);
  const results::Energy& energy = row.energy.value();
  EXPECT_NEAR(energy.watts, 100, 10);
  EXPECT_GT(energy.time, 0.5);
  EXPECT_GT(energy.rate * energy.time, 100 * copy_bytes);
  EXPECT_DOUBLE_EQ(energy.per_unit, energy.watts / energy.rate);
  EXPECT_DOUBLE_EQ(row.rate->value, copy_bytes / row.time->median);
  EXPECT_EQ(energy.celsius, 60);
  EXPECT_THAT(row.warnings, testing::Not(Contains(HasSubstr("counter"))));
  EXPECT_THAT(report::findings_of(row).at(0), testing::ContainsRegex(" W at .*B/s: .*J/B"));
  EXPECT_THAT(report::trace_csv(energy),
              testing::AllOf(HasSubstr(",101,60,,false\n"), HasSubstr(",101,60,,true\n")));
  EXPECT_EQ(to_json(results::row_from_json(to_json(row))), to_json(row));
}

TEST(EnergyRows, WhatMakesAFigureDoubtfulIsAWarning) {
  const Row row = with_energy({.joules = [](double seconds) { return std::exp(seconds); },
                               .state = {.watts = 5000, .throttles = {"the power cap"}},
                               .other_processes = 1},
                              copy);
  EXPECT_FALSE(row.energy.value().steady);
  for (const char* words :
       {"still changing", "and the power readings 5000.0 W", "the power cap", "other processes"})
    EXPECT_THAT(row.warnings, Contains(HasSubstr(words)));
}

TEST(EnergyRows, ACounterThatStopsLeavesTheTimeAndGivesTheReason) {
  std::atomic<bool> loaded = false;
  const auto stopping = [&](double seconds) { return loaded ? 0 : seconds; };
  const Row row =
      with_energy({.joules = stopping}, copy_benchmark("copy", [&](const auto&... given) {
                    loaded = true;
                    copy_well(given...);
                  }));
  EXPECT_TRUE(row.rate && !row.energy);
  EXPECT_THAT(row.warnings, Contains(testing::StartsWith("no energy: the sensor")));
}

TEST(EnergyRows, AFaultThatShowsOnlyUnderLongLoadWithholdsEverything) {
  const auto checks = std::make_shared<std::atomic<int>>();
  measure::Reference counting = copy_reference();
  counting.compute = [=, real = counting.compute](auto... given) {
    ++*checks;
    real(given...);
  };
  const Row row =
      with_energy({}, copy_benchmark(
                          "copy",
                          [=](const auto&... given) {
                            *checks == 0 ? copy_well(given...) : copy_but({7})(given...);
                          },
                          counting));
  EXPECT_EQ(row.status, Status::wrong);
  EXPECT_FALSE(row.rate || row.time || row.energy);
}

TEST_ON(kernel_devices(), EnergySuite);

/// A row of a device on which the suite has already found base power.
Row after_base(Meter& meter, const std::string& name, const Device& device,
               const std::vector<std::string>& settings) {
  meter.base_watts = {40, 39, 41};
  const suites::Benchmark& benchmark = named(name);
  const Row row = run::make_plan({&benchmark}, {device.info()}, settings, false)[0].rows[0];
  return measure::measure(row,
                          {.device = device,
                           .work = benchmark.work(device.info(), row.params),
                           .prepare = [&] { return benchmark.prepare(device, row.params, 1); },
                           .meter = [&](const Device&) -> Meter& { return meter; }},
                          brief);
}

TEST_P(EnergySuite, AMathRowHasItsSpeedItsErrorAndItsCost) {
  Meter meter(std::make_unique<ScriptedSensor>(Script{}), 20ms);
  const Row row = after_base(meter, "energy/sin", device(), {"inputs=1024", "grid=1"});
  ASSERT_EQ(row.status, Status::ok) << row.message.value_or("");
  EXPECT_TRUE(row.rate && row.accuracy.value().max_ulp && row.energy.value().marginal);
}

TEST_P(EnergySuite, TheLighterLoadsAreRightWithAndWithoutAPowerCap) {
  Meter capped(std::make_unique<ScriptedSensor>(Script{.state = {.throttles = {"the power cap"}}}),
               20ms);
  Meter free(std::make_unique<ScriptedSensor>(Script{}), 20ms);
  for (const Row& row : {after_base(capped, "energy/fetch-add", device(), {"iterations=8"}),
                         after_base(free, "energy/shuffle", device(), {"bytes=4KiB"})}) {
    ASSERT_EQ(row.status, Status::ok) << row.message.value_or("");
    EXPECT_TRUE(std::isfinite(row.energy.value().marginal.value().high));
  }
}

TEST_P(EnergySuite, APredictionAddsTheKnownCostsToBasePower) {
  Meter meter(std::make_unique<ScriptedSensor>(Script{}), 20ms);
  const auto know = [&](const char* row, const char* subject, const std::string& operands,
                        double joules) {
    const run::Plan plan =
        run::make_plan({&named(row)}, {device().info()}, {"operands=" + operands}, false);
    meter.marginal_costs[{subject, plan[0].rows[0].params}] = {joules, joules, joules};
  };
  know("energy/fma-f32", "arith/fma-f32", "random", 7e-9);
  know("energy/read", "memory/read", "random", 120e-9);
  know("energy/read", "memory/read", "zeros", 80e-9);
  know("energy/write", "memory/write", "random", 240e-9);
  know("energy/write", "memory/write", "zeros", 40e-9);
  const Row row = after_base(meter, "energy/roofline", device(), {"bytes=64KiB", "fmas=2"});
  const results::Energy& energy = row.energy.value();
  // Each operation comes with one byte that is read and one that is written.
  EXPECT_NEAR(energy.predicted.value() - 40 / energy.rate, (7 + 110 + 190) * 1e-9, 1e-12);
  EXPECT_THAT(report::findings_of(row), Contains(testing::StartsWith("predicted ")));
}

TEST_P(EnergySuite, UnderConstantPowerAllOfItIsBaseAndAnOperationIsFree) {
  // However few cores are free, a small grid is then the slower.
  const Device uneven = fake_device(
      device(),
      {.properties = [](DeviceInfo& info) { info.compute_units = 2; },
       .on_launch = [](unsigned grid) { std::this_thread::sleep_for(grid == 1 ? 20ms : 0ms); }});
  const Row row = with_energy({}, named("energy/l1"), uneven, {"iterations=16"});
  ASSERT_EQ(row.status, Status::ok) << row.message.value_or("");
  const results::Energy& energy = row.energy.value();
  EXPECT_NEAR(energy.base_by_blocks.value().value, 100, 10);
  EXPECT_LT(std::abs(energy.marginal.value().value), energy.per_unit / 4);
  EXPECT_THAT(report::findings_of(row).at(0), testing::StartsWith("one more costs"));
}

TEST_P(EnergySuite, MemoryIsRightOnZerosToo) {
  for (const char* name : {"energy/shared", "energy/read", "energy/write"}) {
    const Row row =
        measured(device(), named(name), {"operands=zeros", "bytes=16KiB"}, {.profile = true});
    EXPECT_EQ(row.status, Status::ok) << row.message.value_or("");
    EXPECT_THAT(row.check->scope.value_or(""), HasSubstr("on zeros"));
  }
}

TEST(EnergyCommands, WithNoSensorARowKeepsItsTime) {
  const Sandbox box;
  const Outcome flagged = box.run(
      "KERNGAUGE_SYSFS=. kerngauge run md5 -d cpu --set count=9 --min-time 1ms --energy --json "
      "r.json");
  EXPECT_EQ(flagged.status, 0);
  EXPECT_THAT(flagged.out, HasSubstr("no energy: "));
  const Row row = results::document_from_json(read_file(box / "r.json")).results.at(0);
  EXPECT_TRUE(row.rate && !row.energy);
}

TEST(EnergyCommands, WithNoSensorTheSuiteFails) {
  if (expendable_device().empty()) GTEST_SKIP() << "it needs OpenCL on the processor";
  const Outcome suite =
      Sandbox().run("KERNGAUGE_SYSFS=. kerngauge run energy/base -d " + expendable_device());
  EXPECT_EQ(suite.status, 1);
  EXPECT_THAT(suite.out, HasSubstr("no RAPL package"));
}

TEST(EnergyCommands, TracesAreWrittenARowAFile) {
  const Sandbox box;
  const auto zone = box / "class/powercap/intel-rapl:0";
  create_directories(zone);
  write_file(zone / "name", "package-0\n");
  const auto count = [&, clock = Stopwatch()] {
    write_file(zone / "next", fmt::format("{:.0f}\n", 30e6 * clock.elapsed().count()));
    rename(zone / "next", zone / "energy_uj");
  };
  count();
  const std::jthread kernel([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(2ms)) count();
  });
  const std::string run =
      "KERNGAUGE_SYSFS=. kerngauge run md5 -d cpu --set count=9 --min-time 1ms --json r.json "
      "--traces ";
  ASSERT_EQ(box.run(run + "new/traces").status, 0);
  EXPECT_NEAR(
      results::document_from_json(read_file(box / "r.json")).results.at(0).energy.value().watts, 30,
      5);
  EXPECT_THAT(read_file(box / "new/traces/000-cpu-hash-md5.csv"),
              testing::StartsWith("time,watts,"));
  EXPECT_EQ(box.run(run + "r.json").status, 2);
  EXPECT_EQ(box.run(run + "t --profile").status, 2);
}

}  // namespace
}  // namespace kerngauge::test
