// Each kind of fault gets its verdict, and a sound device gets none.
#include "report/health/verdict.hpp"

#include <set>

#include "device/cuda/declarations.hpp"
#include "measure/monitor.hpp"
#include "results/reading.hpp"
#include "run/seats.hpp"
#include "suites/catalog.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/fake_gpus.hpp"
#include "support/source_tree.hpp"

namespace kerngauge::test {
namespace {

using results::Document;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Each is the verdict and the reason.
std::vector<std::string> reasons(Document document, const Document* good = nullptr,
                                 std::size_t device = 0) {
  for (results::Device& one : document.devices) {
    if (!one.health) one.health.emplace();
  }
  report::judge(document, good);
  const results::Health& health = *document.devices.at(device).health;
  std::vector<std::string> all;
  results::Verdict worst = results::Verdict::pass;
  for (const results::Finding& finding : health.findings) {
    all.push_back(fmt::format("{} {}", name_of(finding.verdict), finding.text));
    worst = std::max(worst, finding.verdict);
    EXPECT_TRUE(finding.action && finding.advice) << finding.text;
  }
  EXPECT_EQ(health.verdict, worst);
  return all;
}

results::Row at_share(double share, const char* benchmark, const char* unit = "B/s") {
  results::Row row = row_at(share * 100e9, benchmark);
  row.rate->limit = 100e9;
  row.rate->unit = unit;
  return row;
}

Document fleet_at(const std::vector<double>& rates, const char* benchmark) {
  Document document{.complete = true};
  for (const double rate : rates)
    add_device(document, a_gpu(fmt::format("node{}", document.devices.size())),
               {row_at(rate, benchmark)});
  return document;
}

Document with_vitals(const results::Vitals& vitals) {
  Document document = document_of({at_share(0.9, "memory/copy")});
  document.devices[0].health = {.vitals = vitals};
  return document;
}

TEST(Verdict, WrongResultsAndFailuresFail) {
  using enum results::Status;
  EXPECT_THAT(reasons(document_of({row_with(wrong, "soak/memory")})),
              ElementsAre("FAIL soak/memory gave wrong results: a cause"));
  EXPECT_THAT(reasons(document_of({row_with(error, "memory/copy")})),
              ElementsAre("FAIL memory/copy failed: a cause"));
}

TEST(Verdict, NoneFollowsFromAMeasuredPeak) {
  results::Row row = row_at(1e9, "memory/copy");
  row.rate->peak = {100e9, results::Resource::memory, "memory/read"};
  EXPECT_THAT(reasons(document_of({row})), testing::IsEmpty());
}

TEST(Verdict, WhatWasNotMeasuredDoesNotPass) {
  EXPECT_THAT(reasons(document_of({})), ElementsAre("FAIL nothing was measured"));
  Document document = document_of(
      {at_share(0.9, "memory/copy"), row_with(results::Status::unsupported, "soak/memory")});
  document.complete = false;
  EXPECT_THAT(reasons(document), ElementsAre("WARN soak/memory did not run: a cause",
                                             StartsWith("WARN the check was stopped")));
}

TEST(Verdict, ARateIsHeldAgainstItsLimit) {
  EXPECT_THAT(reasons(document_of({at_share(0.71, "memory/copy"), at_share(0.41, "soak/tensor-f16"),
                                   at_share(0.31, "link/upload"), row_at(1, "memory/read")})),
              IsEmpty());
  EXPECT_THAT(reasons(document_of({at_share(0.69, "memory/copy")})),
              ElementsAre("WARN memory/copy runs at 69.00 GB/s, 69% of its limit of 100.0 GB/s"));
  for (const auto& row : {at_share(0.49, "memory/copy"), at_share(0.24, "soak/tensor-f16"),
                          at_share(0.14, "link/upload")})
    EXPECT_THAT(reasons(document_of({row})), ElementsAre(StartsWith("FAIL " + row.benchmark)));
}

TEST(Verdict, ThePowerCapExcusesArithmeticAndNotMemory) {
  Document document =
      document_of({at_share(0.6, "soak/fma-f32", "op/s"), at_share(0.6, "soak/memory")});
  EXPECT_EQ(reasons(document).size(), 2);
  for (results::Row& row : document.results) row.warnings = {"throttled by the power cap"};
  EXPECT_EQ(reasons(document).size(), 2) << "the words of a warning decide nothing";
  for (results::Row& row : document.results) row.throttles = {"the power cap"};
  EXPECT_THAT(reasons(document), ElementsAre(HasSubstr("soak/memory")));
}

TEST(Verdict, AFileOfTheFirstReleaseTellsItsFactsInNamesAndWarnings) {
  const auto row = [](const char* benchmark, double rate, const char* warning) {
    return fmt::format(
        R"({{"benchmark": "{}", "device": "cuda:0", "status": "ok", "time": {{"median": 1}},
        "rate": {{"value": {}, "unit": "op/s", "limit": 100}}, "warnings": ["{}"]}})",
        benchmark, rate, warning);
  };
  const Document stored = results::document_from_json(
      fmt::format(R"({{"schema": 1, "complete": true, "results": [{}, {}, {}, {}]}})",
                  row("soak/fma-f32", 60, "throttled by the power cap and the thermal limit"),
                  row("arith/tensor-f16", 10, "this is mma.sync; the GPU's peak takes tcgen05"),
                  row("soak/tensor-f16", 45, ""),
                  row("arith/fma-f32", 60, "the energy's window was throttled by heat")));
  EXPECT_THAT(stored.results[0].throttles, ElementsAre("the power cap", "the thermal limit"));
  EXPECT_THAT(reasons(stored), ElementsAre(StartsWith("WARN arith/fma-f32")));
}

TEST(Verdict, OfAStoredCheckIsReachedAgain) {
  const Document stored = results::read_results(source_path("tests/report/schema_1_check.json"));
  EXPECT_THAT(reasons(stored), IsEmpty());
  EXPECT_THAT(reasons(stored, nullptr, 1),
              testing::Contains("FAIL " + stored.devices[1].health.value().findings.at(0).text));
}

TEST(Verdict, AMachineCountsEachGpuOnceHoweverManyRanksHaveIt) {
  Document fleet = fleet_at({1e9, 1e9, 1e9}, "memory/copy");
  for (const std::size_t rank : {1, 2}) {
    fleet.devices[rank].machine = "big";
    fleet.devices[rank].sharers = 2;
  }
  report::count_gpus(fleet, 1);
  EXPECT_EQ(fleet.devices.size(), 3);
  report::count_gpus(fleet, 2);
  ASSERT_EQ(fleet.devices.size(), 5);
  EXPECT_EQ(fleet.devices[3].host, "big");
  EXPECT_TRUE(report::any_device_fails(fleet));
}

TEST(Verdict, AReleasedBenchmarkHasTheTraitsThatItsStoredRowsGet) {
  const std::set<std::string> released_soaks{"soak/fma-f32", "soak/tensor-f16", "soak/memory"};
  for (const suites::Benchmark& benchmark : suites::catalog()) {
    if (benchmark.name.starts_with("soak/") && !released_soaks.contains(benchmark.name)) continue;
    // Every release that has these has stored their traits too.
    if (benchmark.only_by_name && benchmark.traits == std::vector{results::Trait::math}) continue;
    EXPECT_EQ(benchmark.traits, results::traits_by_name(benchmark.name)) << benchmark.name;
  }
}

TEST(Verdict, ADoubtfulLimitNeverFailsADevice) {
  Document document = document_of({at_share(0.02, "arith/fma-f64")});
  document.results[0].rate->limit_is_doubtful = true;
  EXPECT_THAT(reasons(document),
              ElementsAre(testing::AllOf(StartsWith("WARN"), HasSubstr("not certain"))));
}

TEST(Verdict, CardsThatBoostPastTheirLimitStillSetTheNorm) {
  const auto fleet_of = [](const std::vector<double>& rates) {
    Document fleet = fleet_at(rates, "arith/fma-f32");
    for (results::Row& row : fleet.results) row.rate->limit = 100e9;
    return fleet;
  };
  EXPECT_THAT(reasons(fleet_of({74e9, 110e9, 109e9, 111e9})),
              ElementsAre(StartsWith("FAIL an outlier")));
  EXPECT_THAT(reasons(fleet_of({95e9, 900e9})), IsEmpty()) << "no boost explains that rate";
}

TEST(Verdict, ARowThatTheKnownGoodRunLacksIsNamed) {
  Document good =
      document_of({row_at(1e12, "arith/fma-f32"), row_at(1e12, "memory/copy", {{"bytes", 4096U}})});
  Document now =
      document_of({row_at(1e12, "arith/fma-f32"), row_at(1e9, "memory/copy", {{"bytes", 1U << 30}}),
                   row_at(1e12, "soak/fma-f32")});
  now.results[1].defaults = {"bytes"};
  EXPECT_THAT(
      reasons(now, &good),
      ElementsAre(testing::AllOf(StartsWith("WARN"), testing::EndsWith("limits: memory/copy"))));
}

TEST(Verdict, NvlinksAreHeldAgainstThoseOfTheKnownGoodRun) {
  const auto with_links = [](unsigned up) {
    return with_vitals({.nvlinks = 12, .active_nvlinks = up});
  };
  const Document good = with_links(8);
  EXPECT_THAT(reasons(with_links(0)), IsEmpty()) << "a card need have no bridge";
  EXPECT_THAT(reasons(with_links(8), &good), IsEmpty());
  EXPECT_THAT(reasons(with_links(4), &good), ElementsAre("WARN only 4 of 8 NVLinks are up"));
  EXPECT_THAT(reasons(with_links(0), &good), ElementsAre(StartsWith("WARN no NVLink is up")));
  Document faulty = good;
  faulty.devices[0].health->verdict = results::Verdict::fail;
  EXPECT_THAT(reasons(with_links(8), &faulty), ElementsAre("WARN only 8 of 12 NVLinks are up"));
}

TEST(Verdict, ALongCheckMayHaveMorePcieReplays) {
  EXPECT_THAT(reasons(with_vitals({.time = 30, .pcie_replays = 8})), IsEmpty());
  EXPECT_THAT(reasons(with_vitals({.time = 30, .pcie_replays = 80})), testing::SizeIs(1));
  EXPECT_THAT(reasons(with_vitals({.time = 600, .pcie_replays = 80})), IsEmpty());
}

TEST(Verdict, ASmallSoakSaysNothingOfSpeed) {
  Document document = document_of({at_share(0.1, "soak/memory")});
  document.results[0].params = {{"bytes", 1U << 20}};
  EXPECT_THAT(reasons(document), IsEmpty());
  document.results[0].params = {{"bytes", 1U << 30}};
  EXPECT_THAT(reasons(document), ElementsAre(StartsWith("FAIL")));
}

TEST(Verdict, OneSlowLinkAmongThreeFastOnesIsNamed) {
  Document fleet = fleet_at({57e9, 57e9, 14e9, 57e9}, "link/upload");
  EXPECT_THAT(reasons(fleet, nullptr, 2),
              ElementsAre("FAIL an outlier: link/upload runs at 14.00 GB/s, and the median of 4 "
                          "like devices is 57.00 GB/s"));
  EXPECT_THAT(reasons(fleet), IsEmpty());
  report::name_outliers(fleet);
  ASSERT_EQ(fleet.outliers.size(), 1);
  EXPECT_EQ(fleet.outliers[0].host, "node2");
  EXPECT_EQ(fleet.outliers[0].device, "cuda:0");
}

TEST(Verdict, OnlyLikeDevicesOfTheirOwnHardwareArePeers) {
  Document fleet = fleet_at({80e9, 100e9}, "memory/copy");
  EXPECT_THAT(reasons(fleet), ElementsAre(StartsWith("WARN an outlier")));
  fleet.devices[0].sharers = 2;
  EXPECT_THAT(reasons(fleet), IsEmpty());
  fleet.devices[0].sharers.reset();
  fleet.devices[0].name = "a smaller GPU";
  EXPECT_THAT(reasons(fleet), IsEmpty());
}

TEST(Verdict, RanksThatHaveOneGpuBetweenThemAreTold) {
  Document fleet = fleet_at({1e9, 1e9}, "soak/memory");
  for (results::Device& device : fleet.devices) device.sharers = 2;
  EXPECT_THAT(reasons(fleet), ElementsAre(StartsWith("WARN several ranks")));
}

TEST(Verdict, AKnownGoodRunTakesThePlaceOfLimits) {
  Document good =
      document_of({at_share(0.4, "memory/copy"), row_at(100e9, "memory/read")}, a_gpu("other"));
  good.devices[0].health = {.vitals = {.pcie_lanes = 8}};
  Document now = document_of({at_share(0.4, "memory/copy"), row_at(60e9, "memory/read")});
  now.devices[0].health = {.vitals = {.pcie_lanes = 8, .pcie_most_lanes = 16}};
  EXPECT_THAT(reasons(now, &good),
              ElementsAre("FAIL memory/read runs at 60.00 GB/s, 60% of the known-good 100.0 GB/s"));
  good.devices[0].name = "another model";
  EXPECT_THAT(reasons(now, &good), ElementsAre(HasSubstr("40% of its limit"),
                                               HasSubstr("no like device"), HasSubstr("x8")));
}

TEST(Verdict, AThrottleCountsByItsShareOfTheSoak) {
  const auto throttled = [](const char* cause, double share) {
    return reasons(with_vitals({.throttles = {{cause, share}}}));
  };
  EXPECT_THAT(throttled("the power cap", 1), IsEmpty());
  EXPECT_THAT(throttled("a hardware slowdown", 0.01), IsEmpty());
  EXPECT_THAT(throttled("a hardware slowdown", 0.05), ElementsAre(StartsWith("WARN")));
  EXPECT_THAT(throttled("a hardware slowdown", 0.2), ElementsAre(StartsWith("FAIL")));
#define EXPECT_JUDGED(macro, bit, words) \
  EXPECT_EQ(throttled(words, 1).empty(), (bit) == 0x4) << (words);
  KG_NVML_THROTTLES(EXPECT_JUDGED)
}

/// A fault of a card, and the starts of the findings that it must give.
const std::vector<std::pair<std::string, std::vector<std::string>>>& sensor_faults() {
  static const std::vector<std::pair<std::string, std::vector<std::string>>> all{
      {"throttles = 0x4, pcie_replays = 2", {}},
      {"processes = 3", {"WARN 3 other processes use this device"}},
      {"uncorrected = 1, remapping_failed = true",
       {"FAIL 1 uncorrected ECC error during the check", "FAIL a faulty row of memory could not"}},
      {"corrected = 1, remapping_pending = true",
       {"WARN 1 corrected ECC error during the check", "WARN a faulty row of memory waits"}},
      {"throttles = 0x20, celsius = 76, memory_celsius = 95",
       {"WARN throttled by the thermal limit in 100% of the soak, with the memory too hot at 95 C "
        "(its limit is 95) and the core at 76 C"}},
      {"throttles = 0x40, celsius = 74, memory_celsius = 54",
       {"FAIL throttled by overheating in 100% of the soak, with the core at 74 C (its limit is "
        "87) and the memory at 54 C (its limit is 95), so the heat is at a spot that"}},
      {"throttles = 0x80, power_cap = 350",
       {"FAIL throttled by the power brake", "WARN the power cap is set to 350 W"}},
      {"lanes_now = 4, generation_now = 3, pcie_replays = 500",
       {"WARN the PCIe link is narrowed to x4 from x16",
        "WARN under load the link stays at PCIe 3.0", "WARN the PCIe link sent 500"}},
      {"xids = [31, 79, 79, 999]",
       {"FAIL Xid 79, 2 times during the check: the GPU has fallen", "WARN Xid 31",
        "WARN Xid 999"}},
      {"nvlinks_up = 17, nvlink_errors = 7, recovery_action = 1",
       {"FAIL the driver asks for a reset", "WARN only 17 of 18 NVLinks", "WARN 7 NVLink errors"}},
      {"sm = 70, retired_pages = 60, retirement_pending = true, recovery_action = 2",
       {"FAIL 60 pages", "FAIL the driver asks for a reboot", "WARN a faulty page"}}};
  return all;
}

std::vector<std::string> by_sensors(char gpu) {
  measure::Monitor monitor(nvidia(gpu));
  monitor.watch(1);
  return reasons(with_vitals(monitor.finish()));
}

TEST(FakeSensors, DISABLED_GiveEachFaultItsVerdict) {
  for (char gpu = '0'; const auto& [fault, starts] : sensor_faults()) {
    std::vector<testing::Matcher<std::string>> expected;
    for (const std::string& start : starts) expected.emplace_back(StartsWith(start));
    EXPECT_THAT(by_sensors(gpu++), testing::ElementsAreArray(expected)) << fault;
  }
  EXPECT_THAT(by_sensors('2'),
              testing::Contains(StartsWith("WARN 2 uncorrected ECC errors before the check")));
}

TEST(Sensors, AreReadAndJudged) {
  std::vector<std::string> cards;
  for (const auto& [fault, starts] : sensor_faults()) cards.push_back(R"(card = "h100", )" + fault);
  EXPECT_THAT(run_tests(with_gpus(cards), "FakeSensors.*").out, HasSubstr("[  PASSED  ] 1 test"));
}

TEST(Sensors, ANarrowedLinkIsSeenInSysfs) {
  const Sandbox box;
  const auto folder = box / "bus/pci/devices/0000:01:00.0";
  create_directories(folder);
  write_file(folder / "current_link_width", "8\n");
  write_file(folder / "max_link_width", "16\n");
  setenv("KERNGAUGE_SYSFS", (box / ".").c_str(), 1);
  measure::Monitor monitor({.is_gpu = true, .pci_address = "0000:01:00.0"});
  monitor.watch(1);
  EXPECT_THAT(reasons(with_vitals(monitor.finish())), ElementsAre(HasSubstr("x8 from x16")));
  unsetenv("KERNGAUGE_SYSFS");
}

TEST(Seats, TakeTurnsWhereTheyShareAndSoakTogether) {
  const auto seats = run::seats_of({{"a", "gpu0"}, {"a", "gpu1"}, {"a", "gpu0"}, {"b", "gpu0"}});
  std::vector<std::vector<int>> meetings_before;
  for (const run::Seat& seat : seats) {
    int meetings = 0;
    auto& own = meetings_before.emplace_back();
    go_through_stages(seat, [&] { ++meetings; }, [&](run::Stage) { own.push_back(meetings); });
  }
  EXPECT_EQ(meetings_before,
            (std::vector<std::vector<int>>{{1, 3, 6}, {1, 4, 6}, {2, 5, 6}, {1, 3, 6}}));
  EXPECT_EQ(seats[0].sharers, 2);
  EXPECT_EQ(seats[3].sharers, 1);
}

}  // namespace
}  // namespace kerngauge::test
