// The group, atomic, cycles and image suites and the memory's patterns: that they are right at
// awkward sizes, and that their checks catch the faults that such kernels have.
#include "device/cuda/cuda.hpp"
#include "fakes/fake_device.hpp"
#include "report/cells.hpp"
#include "results/grouping.hpp"
#include "suites/axes.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"

namespace kerngauge::test {
namespace {

using results::Status;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// Launches each combination of the settings once, and gives the rows that are not right.
Words failures(const Device& device, const std::string& name, const Words& settings,
               bool loop_alone = false) {
  run::Plan plan = run::make_plan({&named(name)}, {device.info()}, settings, false);
  const Stream stream = Stream::default_of(device);
  Words failed;
  for (results::Row& row : plan[0].rows) {
    if (loop_alone) row.params.emplace_back(suites::loop_alone_param, std::uint64_t{1});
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

TEST_P(Inside, AdditionsThatMoveThroughTheCountersAreRightAfterAnyNumberOfThem) {
  EXPECT_RIGHT("atomic/fetch-add", {"space=device", "result=used", "addresses=64,4096",
                                    "iterations=1,2,7,22,300", "block=96", "grid=9"});
}

TEST_P(Inside, TheLoopAloneIsRight) {
  EXPECT_RIGHT("group/broadcast", {"scope=warp", "type=u32,u64", "bytes=1KiB"}, true);
}

TEST_P(Inside, ARowSaysWhereItDiffersFromWhatItsParamsSuggest) {
  const DeviceInfo& info = device().info();
  EXPECT_EQ(work_on(info, "energy/shuffle").notes.empty(), info.compute_capability >= 61);
  EXPECT_THAT(work_on(info, "memory/gather", {"bytes=2000000"}).notes,
              testing::ElementsAre("the table has 1048576 bytes"));
  EXPECT_THAT(work_on(info, "memory/gather", {"bytes=1MiB"}).notes, testing::IsEmpty());
  EXPECT_THAT(work_on(info, "cycles/fadd", {"iterations=1"}).warnings,
              testing::ElementsAre(HasSubstr("raise iterations")));
  EXPECT_THAT(work_on(info, "cycles/fadd").warnings, testing::IsEmpty());
}

TEST_P(Inside, AStrideThatWouldWrapRoundSharedMemoryIsRefused) {
  const auto plan = [&](const char* stride) {
    return work_on(device().info(), "memory/stride", {"space=shared", stride});
  };
  EXPECT_GT(plan("stride=128").amount, 0);
  EXPECT_THAT([&] { plan("stride=129"); }, throws<Unsupported>("at least 32768 bytes"));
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
  EXPECT_RIGHT("memory/gather", {"bytes=8KiB", "access=4,16"});
  EXPECT_RIGHT("memory/stride", {"bytes=2MiB", "access=4,16", "stride=1,21,33", "offset=5"});
  if (GetParam() == "cpu") return;
  EXPECT_RIGHT("memory/gather", {"space=shared", "bytes=8KiB", "access=4,16"});
  EXPECT_RIGHT("memory/stride", {"space=shared", "access=4,16", "stride=1,31", "offset=5"});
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
  bool loop_alone = false;
};

TEST_P(Inside, AMistakeInAKernelIsCaught) {
  const Words rounds{"scope=block", "bytes=1KiB", "iterations=1"};
  const Words array{"scope=device", "bytes=100000", "block=64"};
  const Words counters{"space=device", "addresses=4", "iterations=3", "grid=2"};
  const Words moving{"space=device", "result=used", "iterations=6", "grid=2"};
  const Words long_rounds{"scope=warp", "bytes=1KiB", "iterations=64"};
  const Words padded{"space=shared", "stride=33"};
  const Words one_lap{"space=shared", "bytes=4KiB", "access=16", "stride=8"};
  for (const Mistake& mistake : std::vector<Mistake>{
           {"group/scan", long_rounds, "done < rounds", "done + 8 < rounds"},
           {"group/scan", long_rounds, "u32 done = 0", "u32 done = 32"},
           {"group/broadcast", long_rounds, "u32 done = 0", "u32 done = 32", true},
           {"group/scan", rounds, "KG_LANE >= apart", "KG_LANE > apart"},
           {"group/reduce", rounds, "totals, BLOCK_WARPS, room", "totals, BLOCK_WARPS - 1, room"},
           {"group/broadcast", rounds, "KG_THREAD == thread", "KG_THREAD == 0"},
           {"group/reduce", array, "+ v < count", "+ v + 1 < count"},
           {"group/scan", array, "*earlier_tiles = before", "*earlier_tiles = 0"},
           {"atomic/fetch-add", counters, "done < attempts", "done + 1 < attempts"},
           {"atomic/fetch-add", moving, "done * STEP", "done / 2 * STEP"},
           {"atomic/fetch-add", moving, "2 * old[s]", "0"},
           {"atomic/fetch-add", counters, "& (addresses - 1)", "& (addresses - 2)"},
           {"atomic/cas", counters, "old[s] == seen[s]", "true"},
           {"atomic/cas", counters, "2 * old[s]", "0"},
           {"cycles/ffma", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/fmul", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/fadd", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/lds", {"iterations=2"}, "left != 0", "left != UNROLL"},
           {"cycles/lds", {"iterations=61"}, "left = steps", "left = 0"},
           {"memory/stride", {"bytes=1MiB", "stride=3"}, "state += 256 * stride", "state += 256"},
           {"memory/stride", padded, ") * stride", ") * (stride % 32)"},
           {"memory/stride", one_lap, ") * stride", ") * (stride + 32)"},
           {"memory/gather", {"bytes=4KiB"}, "(mask + 1) >> 32", "(mask + 1) >> 33"},
           {"image/filter", {"side=32", "through=buffer"}, "READ(x + 1,", "READ(x,"}}) {
    KernelEdit spoil{mistake.right, mistake.wrong};
    EXPECT_THAT(failures(fake_device(device(), {.on_build = std::ref(spoil)}), mistake.benchmark,
                         mistake.settings, mistake.loop_alone),
                testing::Not(testing::IsEmpty()))
        << mistake.benchmark << " with " << mistake.wrong;
  }
}

TEST(InsidePlans, WhatMakesNoSenseIsRefusedWithItsReason) {
  const DeviceInfo cpu = Device("cpu").info();
  EXPECT_THAT([&] { work_on(cpu, "group/scan", {"scope=warp"}); }, throws<Unsupported>("no warps"));
  EXPECT_THAT([&] { work_on(cpu, "group/scan", {"type=f32"}); }, throws<Unsupported>("u32 or u64"));
  for (const char* setting : {"addresses=3", "addresses=abc"}) {
    EXPECT_THAT([&] { work_on(cpu, "atomic/cas", {setting}); },
                throws<InvalidArgument>("must be a power of two"));
  }
  EXPECT_THAT([&] { work_on(cpu, "atomic/cas", {"addresses=2^20"}); },
              throws<Unsupported>("slots to share"));
  EXPECT_THAT([&] { work_on(cpu, "memory/gather", {"bytes=16"}); },
              throws<Unsupported>("from 4096"));
  EXPECT_THAT([&] { work_on(cpu, "memory/stride", {"bytes=4KiB", "stride=1024"}); },
              throws<Unsupported>("at least 8388608 bytes"));
}

TEST(InsidePlans, AnAxisThatNoQuickRowHasNeedsAPatternOrTheFullSet) {
  const auto plan = [](bool full) {
    return run::make_plan({&named("memory/copy"), &named("memory/stride")}, {Device("cpu").info()},
                          {"stride=2"}, full, false);
  };
  EXPECT_THAT([&] { plan(false); }, throws<InvalidArgument>("an axis 'stride'"));
  EXPECT_EQ(plan(true)[0].rows.back().benchmark, "memory/stride");
}

TEST(InsidePlans, DefaultRowsPairAcrossGpusOfDifferentSizes) {
  DeviceInfo small = device::cuda::typical_device(90);
  DeviceInfo large = small;
  small.compute_units /= 4;
  small.memory_bytes = small.max_buffer_bytes = 4 * GiB;
  large.memory_bytes = large.max_buffer_bytes = 80 * GiB;
  for (const suites::Benchmark& benchmark : suites::catalog()) {
    const run::Plan plan = run::make_plan({&benchmark}, {small, large}, {}, false);
    EXPECT_EQ(case_of(plan[0].rows.at(0), results::DefaultSizes::blank),
              case_of(plan[1].rows.at(0), results::DefaultSizes::blank));
  }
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
