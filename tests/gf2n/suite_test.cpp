// The gf2n benchmarks: what their rows say, and that their check can fail.
#include "device/cuda/cuda.hpp"
#include "fakes/fake_device.hpp"
#include "measure/limit.hpp"
#include "report/cells.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

using results::Row;
using results::Status;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Settings = std::vector<std::string>;

TEST_ON(all_devices(), Gf2nSuite);

TEST_P(Gf2nSuite, OneWrongBitOfAnOperandIsFoundAndShown) {
  const Device faulty = fake_device(device(), {.on_upload = [](Bytes& bytes) {
                                      if (bytes.size() == 16 * 99) bytes[16 * 70] ^= 1;
                                    }});
  for (const char* name : {"mul", "mul-chain", "square", "pow", "inverse", "horner"}) {
    const Row row = measured(faulty, named(std::string("gf2n/") + name), {"count=99"});
    ASSERT_EQ(row.status, Status::wrong) << name << row.message.value_or("");
    EXPECT_FALSE(row.rate);
    EXPECT_THAT(row.check->mismatches, ElementsAre(testing::Field(&results::Mismatch::index, 70)));
  }
}

TEST_P(Gf2nSuite, ALongRowRepeatsAPoolAndIsCheckedWhole) {
  const Row row = measured(device(), named("gf2n/mul"), {"n=8", "count=1100000"});
  ASSERT_EQ(row.status, Status::ok) << row.message.value_or("");
  EXPECT_EQ(row.check->checked, 1'100'000);
  EXPECT_TRUE(is_prime(row.check->distinct.value()));
  EXPECT_THAT(row.notes, ElementsAre("GF(2^8) modulo x^8 + x^4 + x^3 + x + 1"));
}

TEST_P(Gf2nSuite, ARingSaysSoAndHasOnlyUnitsInverted) {
  const Row row = measured(device(), named("gf2n/inverse"), {"n=100", "modulus=dense", "count=99"});
  EXPECT_EQ(row.status, Status::ok) << row.message.value_or("");
  EXPECT_THAT(row.notes, ElementsAre(HasSubstr("a ring")));
  EXPECT_THAT(work_on(device().info(), "gf2n/mul", {"n=2^14"}).notes,
              ElementsAre(HasSubstr("a ring")));
}

TEST_P(Gf2nSuite, WhatCannotBeDoneIsUnsupportedWithTheReason) {
  for (const auto& [settings, words] :
       {std::pair<Settings, const char*>{{"modulus=dense", "method=power"}, "only in a field"},
        {{"n=2^21"}, "up to degree"},
        {{"n=2^28", "count=2^38"}, "cannot hold"}}) {
    const Row row = measured(device(), named("gf2n/inverse"), settings);
    EXPECT_EQ(row.status, Status::unsupported);
    EXPECT_THAT(row.message.value_or(""), HasSubstr(words));
  }
}

TEST_P(Gf2nSuite, SumsAreRightInAnyShape) {
  if (GetParam() == "cpu") GTEST_SKIP() << "it has no launch shapes";
  for (Settings settings : {Settings{"word=32", "words=3", "passes=16", "block=128"},
                            Settings{"words=8", "streams=5"}}) {
    settings.insert(settings.end(), {"n=8", "count=100003"});
    const Row row = measured(device(), named("gf2n/add"), settings);
    ASSERT_EQ(row.status, Status::ok) << row.message.value_or("");
    EXPECT_THAT(report::findings_of(row),
                ElementsAre(testing::MatchesRegex("upload .*s, kernel .*s, download .*s")));
  }
}

TEST(Gf2nRows, SayHowToGetClmadUnlessItIsUsedOrTurnedOff) {
  DeviceInfo device = device::cuda::typical_device(90);
  EXPECT_THAT(work_on(device, "gf2n/mul").warnings, ElementsAre(HasSubstr("set KERNGAUGE_NVRTC")));
  EXPECT_EQ(work_on(device, "gf2n/mul").launch->cost.carryless_ops, 0);
  EXPECT_THAT(work_on(device, "gf2n/mul", {"clmul=off"}).warnings, ElementsAre());
  device.carryless_multiply = true;
  EXPECT_THAT(work_on(device, "gf2n/mul").warnings, ElementsAre());
  EXPECT_EQ(work_on(device, "gf2n/mul", {"count=10"}).launch->cost.carryless_ops, 90);
  EXPECT_EQ(work_on(device, "gf2n/mul", {"clmul=off"}).launch->cost.carryless_ops, 0);
}

TEST(Gf2nRows, HaveNoLimitWhereClmadsRateIsNotKnown) {
  for (const unsigned capability : {80, 90}) {
    DeviceInfo device = device::cuda::typical_device(capability);
    device.clock_hz = device.memory_bytes_per_s = 1e9;
    EXPECT_EQ(measure::least_time(device, {.carryless_ops = 1}, false).has_value(),
              capability == 90);
  }
}

TEST(Gf2nRows, NameEveryKernelOfALongProduct) {
  const measure::Work work = work_on(device::cuda::typical_device(90), "gf2n/mul", {"n=859433"});
  EXPECT_EQ(work.launch->program.entry, "gf_fourier_middle");
  EXPECT_EQ(work.other_programs.size(), 3);
  EXPECT_THAT(work.other_programs,
              Contains(testing::Field(&device::Program::entry, "gf_fourier_back")));
}

TEST_ON(kernel_devices(), MultiplierTrial);

TEST_P(MultiplierTrial, ChoosesTheFasterWayWhereTheRateOfClmadIsNotKnown) {
  for (const auto& [n, is_clmad_faster] : {std::pair("n=61", true), {"n=62", false}}) {
    bool uses_clmad = false;
    const Device gpu = fake_device(
        device(), {.properties =
                       [](DeviceInfo& info) {
                         info.carryless_multiply = true;
                         info.compute_capability = 0;
                       },
                   .on_build =
                       [&](device::Program& program) {
                         for (auto& [name, value] : program.macros) {
                           if (name != "CLMUL") continue;
                           uses_clmad = value != 0;
                           value = value != 0 && device().info().carryless_multiply ? 1 : 0;
                         }
                       },
                   .timer = [&, wins = is_clmad_faster](
                                double seconds) { return uses_clmad == wins ? seconds : 1e3; }});
    const results::Row row = measured(gpu, named("gf2n/mul"), {n, "count=64"});
    ASSERT_EQ(row.status, results::Status::ok) << row.message.value_or("");
    EXPECT_THAT(row.kernel->name, testing::HasSubstr(is_clmad_faster ? "CLMUL=1" : "CLMUL=0"));
    EXPECT_EQ(row.notes.back().starts_with("by integer multiplies"), !is_clmad_faster);
  }
}

}  // namespace
}  // namespace kerngauge::test
