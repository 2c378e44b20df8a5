// The group, atomic, cycles and image suites and the memory's patterns: that they are right at
// awkward sizes, and that their checks catch the faults that such kernels have.
#include <list>

#include "fakes/fake_device.hpp"
#include "report/cells.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"

namespace kerngauge::test {
namespace {

using results::Status;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// Launches each combination of the settings once, and gives the rows that are not right.
Words failures(const Device& device, const std::string& name, const Words& settings) {
  const run::Plan plan = run::make_plan({&named(name)}, {device.info()}, settings, false);
  const Stream stream = Stream::default_of(device);
  Words failed;
  for (const results::Row& row : plan[0].rows) {
    const auto workload = named(name).prepare(device, row.params, 1);
    workload->spoil_outputs(stream);
    workload->restore(stream);
    workload->launch(stream);
    const results::Check check = workload->check(stream);
    if (!check.is_clean() || check.checked == 0) failed.push_back(report::row_text(row));
  }
  return failed;
}

#define EXPECT_RIGHT(...) EXPECT_THAT(failures(device(), __VA_ARGS__), testing::IsEmpty())

TEST_ON(kernel_devices(), InsideKernels);
TEST_ON(kernel_devices(), Inside);
TEST_ON(all_devices(), AnyInside);

// The first four are small enough for Oclgrind.

TEST_P(InsideKernels, GroupsAreRightInABlockOfThreeWarps) {
  for (const char* name : {"group/reduce", "group/scan", "group/broadcast"}) {
    EXPECT_RIGHT(name, {"scope=warp,block", "bytes=1KiB", "iterations=1", "block=96", "grid=1"});
    EXPECT_RIGHT(name, {"scope=device", "bytes=7184", "block=96", "loads=2"});
  }
}

TEST_P(InsideKernels, AtomicsAreRightWhateverTheContention) {
  for (const char* name : {"atomic/fetch-add", "atomic/cas"})
    EXPECT_RIGHT(name,
                 {"space=device,shared", "addresses=1,128", "iterations=3", "block=32", "grid=3"});
}

TEST_P(InsideKernels, ChainsThroughSharedMemoryEndWhereTheyShould) {
  EXPECT_RIGHT("cycles/lds", {"iterations=1", "address=index,offset"});
  EXPECT_RIGHT("cycles/barrier", {"iterations=1", "block=64"});
}

TEST_P(InsideKernels, ImagesAndBuffersGiveTheSamePixels) {
  for (const char* name : {"image/load", "image/blit", "image/filter"})
    EXPECT_RIGHT(name, {"through=image,buffer", "pixel=r32,rgba32", "side=32", "block=96"});
}

TEST_P(AnyInside, WholeArraysAreRightInEachTypeAndOperation) {
  for (const char* name : {"group/reduce", "group/scan"})
    EXPECT_RIGHT(name, {"scope=device", "type=u32,u64", "op=add,min", "bytes=16,3000016"});
  EXPECT_RIGHT("group/broadcast", {"scope=device", "type=u64", "bytes=300016"});
}

TEST_P(Inside, GroupsAreRightInWideValuesAndForMinima) {
  EXPECT_RIGHT("group/scan", {"scope=block", "type=u64", "op=min", "bytes=4KiB", "iterations=2"});
  EXPECT_RIGHT("group/reduce",
               {"scope=warp", "type=u32,u64", "op=min", "bytes=4KiB", "iterations=2"});
}

TEST_P(Inside, TheDriversOwnFunctionsAreRightOrSaidToBeMissing) {
  for (const char* name : {"group/reduce", "group/scan", "group/broadcast"}) {
    for (const char* scope : {"scope=warp", "scope=block"}) {
      const results::Row row =
          measured(device(), named(name), {scope, "by=driver", "bytes=4KiB", "iterations=2"});
      if (row.status == Status::ok) continue;
      EXPECT_EQ(row.status, Status::unsupported) << name << row.message.value_or("");
      EXPECT_THAT(row.message.value_or(""), HasSubstr("functions"));
    }
  }
}

TEST_P(AnyInside, PatternsAreRightAtEachWidth) {
  Words settings{"bytes=8KiB", "access=4,16"};
  if (GetParam() != "cpu") settings.emplace_back("space=device,shared");
  EXPECT_RIGHT("memory/gather", settings);
  settings.insert(settings.end(), {"stride=1,33", "offset=5"});
  EXPECT_RIGHT("memory/stride", settings);
}

TEST_P(AnyInside, EachLatencyThatTheDeviceHasIsRight) {
  for (const char* name : {"fadd", "fmul", "ffma", "shuffle", "barrier", "lds", "mma"}) {
    const suites::Benchmark& benchmark = named(std::string("cycles/") + name);
    const results::Row row = measured(device(), benchmark, {"iterations=3"});
    const bool exists = benchmark.exists_on(device().info());
    ASSERT_EQ(row.status, exists ? Status::ok : Status::unsupported)
        << name << row.message.value_or("");
    EXPECT_EQ(row.rate && row.rate->cycles, exists && device().info().is_gpu) << name;
  }
}

TEST_P(AnyInside, ASwapTellsHowOftenItSucceeded) {
  const results::Row row = measured(device(), named("atomic/cas"), {"iterations=2"});
  EXPECT_THAT(row.notes, testing::Contains("100% of the attempts succeeded"));
}

struct Mistake {
  const char* benchmark;
  Words settings;
  std::string right, wrong;
};

TEST_P(Inside, AMistakeInAKernelIsCaught) {
  const Words rounds{"scope=block", "bytes=1KiB", "iterations=1"};
  const Words array{"scope=device", "bytes=100000", "block=64"};
  const Words counters{"space=device", "addresses=4", "iterations=3", "grid=2"};
  for (const Mistake& mistake : std::vector<Mistake>{
           {"group/scan", rounds, "KG_LANE >= apart", "KG_LANE > apart"},
           {"group/reduce", rounds, "totals, BLOCK_WARPS, room", "totals, BLOCK_WARPS - 1, room"},
           {"group/broadcast", rounds, "KG_THREAD == thread", "KG_THREAD == 0"},
           {"group/reduce", array, "+ v < count", "+ v + 1 < count"},
           {"group/scan", array, "*earlier_tiles = before", "*earlier_tiles = 0"},
           {"atomic/fetch-add", counters, "left != 0", "left != 1"},
           {"atomic/fetch-add", counters, "& (addresses - 1)", "& (addresses - 2)"},
           {"atomic/cas", counters, "old[s] == seen[s]", "true"},
           {"atomic/cas", counters, "2 * old[s]", "0"},
           {"cycles/ffma", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/fmul", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/fadd", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/lds", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"memory/stride", {"bytes=64KiB", "stride=3"}, "state += 256 * stride", "state += 256"},
           {"memory/gather", {"bytes=4KiB"}, "(mask + 1) >> 32", "(mask + 1) >> 33"},
           {"image/filter", {"side=32", "through=buffer"}, "READ(x + 1,", "READ(x,"}}) {
    std::list<std::string> texts;
    const auto spoil = [&](device::Program& program) {
      for (device::KernelFile& file : program.files) {
        std::string& text = texts.emplace_back(file.text);
        for (std::size_t at = 0; (at = text.find(mistake.right, at)) != std::string::npos;)
          text.replace(at, mistake.right.size(), mistake.wrong);
        file.text = text;
      }
    };
    EXPECT_THAT(
        failures(fake_device(device(), {.on_build = spoil}), mistake.benchmark, mistake.settings),
        testing::Not(testing::IsEmpty()))
        << mistake.benchmark << " with " << mistake.wrong;
  }
}

TEST(InsidePlans, WhatMakesNoSenseIsRefusedWithItsReason) {
  const DeviceInfo cpu = Device("cpu").info();
  EXPECT_THAT([&] { work_on(cpu, "group/scan", {"scope=warp"}); }, throws<Unsupported>("no warps"));
  EXPECT_THAT([&] { work_on(cpu, "group/scan", {"type=f32"}); }, throws<Unsupported>("u32 or u64"));
  EXPECT_THAT([&] { work_on(cpu, "atomic/cas", {"addresses=3"}); },
              throws<InvalidArgument>("a power of two"));
  EXPECT_THAT([&] { work_on(cpu, "atomic/cas", {"addresses=2^20"}); },
              throws<Unsupported>("slots to share"));
  EXPECT_THAT([&] { work_on(cpu, "memory/gather", {"bytes=16"}); },
              throws<Unsupported>("from 4096"));
}

TEST(InsidePlans, ReleasedShortPatternsSelectWhatTheyDid) {
  const suites::Catalog catalog = suites::catalog();
  for (const auto& [pattern, name] : {std::pair("copy", "memory/copy"),
                                      {"add", "gf2n/add"},
                                      {"read", "memory/read"},
                                      {"write", "memory/write"},
                                      {"triad", "memory/triad"},
                                      {"sin", "math/sin"},
                                      {"shared", "memory/shared"},
                                      {"latency", "memory/latency"}}) {
    const auto selected = run::select_benchmarks(catalog, {pattern});
    ASSERT_EQ(selected.size(), 1) << pattern;
    EXPECT_EQ(selected[0]->name, name);
  }
}

}  // namespace
}  // namespace kerngauge::test
