// Each kind of fault gets its verdict, and a sound device gets none.
#include "report/health/verdict.hpp"

#include "measure/monitor.hpp"
#include "run/seats.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/measuring.hpp"
#include "support/nvml.hpp"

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
  EXPECT_THAT(reasons(document), ElementsAre(HasSubstr("soak/memory")));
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

std::vector<std::string> by_sensors(char gpu) {
  measure::Monitor monitor(nvidia(gpu));
  monitor.watch(1);
  return reasons(with_vitals(monitor.finish()));
}

TEST(FakeSensors, DISABLED_GiveEachFaultItsVerdict) {
  EXPECT_THAT(by_sensors('0'), IsEmpty());
  EXPECT_THAT(by_sensors('1'), ElementsAre(StartsWith("WARN 3 other processes use this device")));
  EXPECT_THAT(by_sensors('4'), ElementsAre("FAIL 1 uncorrected ECC error during the check",
                                           HasSubstr("could not be replaced")));
  EXPECT_THAT(by_sensors('4'),
              testing::Contains(StartsWith("WARN 2 uncorrected ECC errors before the check")));
  EXPECT_THAT(by_sensors('5'), ElementsAre("WARN 1 corrected ECC error during the check",
                                           HasSubstr("waits for a reset")));
  EXPECT_THAT(by_sensors('6'),
              ElementsAre(StartsWith("WARN throttled by the thermal limit in 100% of the soak")));
  EXPECT_THAT(by_sensors('7'), ElementsAre(StartsWith("FAIL throttled by the power brake")));
  EXPECT_THAT(by_sensors('8'),
              ElementsAre(StartsWith("WARN the PCIe link is narrowed to x4 from x16"),
                          HasSubstr("PCIe 3.0")));
  EXPECT_THAT(by_sensors('9'), ElementsAre(StartsWith("WARN the power cap is set to 350 W")));
}

TEST(FakeSensors, DISABLED_SizeTheSoakByWhatIsFree) {
  DeviceInfo gpu = nvidia('0');
  gpu.memory_bytes = 80ULL << 30;
  EXPECT_EQ(results::number(run::default_params(named("soak/memory"), gpu), "bytes"), 37ULL << 30);
}

TEST(Sensors, AreReadAndJudged) {
  const Outcome outcome = run_with_fake_nvml("FakeSensors");
  EXPECT_THAT(outcome.out, HasSubstr("[  PASSED  ] 2 tests"));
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
