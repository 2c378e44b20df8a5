#include "run/plan.hpp"

#include <set>

#include "device/cuda/cuda.hpp"
#include "suites/catalog.hpp"
#include "support/devices.hpp"
#include "system/quantities.hpp"
#include "system/sizes.hpp"

namespace kerngauge::run {
namespace {

using results::number;
using results::Row;
using test::throws;
using Words = std::vector<std::string>;

std::vector<Row> rows_for(const Words& patterns, const Words& settings = {}, bool full = false) {
  const suites::Catalog catalog = suites::catalog();
  return make_plan(select_benchmarks(catalog, patterns), {device::cuda::typical_device(90)},
                   settings, full)[0]
      .rows;
}

TEST(Sizes, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(system::parse_size("4096"), 4096);
  EXPECT_EQ(system::parse_size(" 64 mib "), 64 * MiB);
  EXPECT_EQ(system::parse_size("2^20"), MiB);
  EXPECT_EQ(system::parse_size("1.5GiB"), 1536 * MiB);
  EXPECT_EQ(system::parse_size("1.1kB"), 1100);
  EXPECT_EQ(system::parse_size("4611686018427387903"), (std::uint64_t{1} << 62) - 1);
  EXPECT_EQ(system::parse_size("9007.199254740993TB"), (std::uint64_t{1} << 53) + 1);
  EXPECT_EQ(system::parse_size("0.50000000000000000000000kB"), 500);
  EXPECT_THAT([] { system::parse_size("1.00000000000000001"); }, throws<InvalidArgument>("whole"));
  EXPECT_THAT([] { system::parse_size("048"); }, throws<InvalidArgument>("leading zero"));
  EXPECT_EQ(system::parse_size("2^9999"), UINT64_MAX);
  for (const char* bad : {"", "-1", "1G", "1e9", "2^", "2^-1", "0x10", "1.2.3", ".", "MiB"}) {
    EXPECT_THAT([&] { system::parse_size(bad); }, throws<InvalidArgument>("is not a size")) << bad;
  }
  EXPECT_THAT([] { system::parse_size("1.5"); }, throws<InvalidArgument>("not a whole number"));
}

TEST(Times, NeedAUnit) {
  EXPECT_DOUBLE_EQ(system::parse_duration("200ms").count(), 0.2);
  EXPECT_DOUBLE_EQ(system::parse_duration("1.5 MIN").count(), 90);
  EXPECT_THAT([] { system::parse_duration("200"); }, throws<InvalidArgument>("200ms"));
  EXPECT_THAT([] { system::parse_duration("999h"); }, throws<InvalidArgument>("a week"));
}

TEST(Patterns, SelectBySuiteNameOrGlobAndEachBenchmarkOnce) {
  EXPECT_EQ(rows_for({}).size(), 57 + 74 + 28);
  EXPECT_EQ(rows_for({"*"}).size(), 57 + 74 + 28) << "the energy suite runs only when it is named";
  EXPECT_EQ(rows_for({"fma-f32"}).size(), 1);
  EXPECT_EQ(rows_for({"energy"}).size(), 1 + 2 * (20 + 25) + 1 + 1 + 7);
  EXPECT_EQ(rows_for({"Cipher"}).size(), 17);
  EXPECT_EQ(rows_for({"cipher/aes-*-ctr"}).size(), 3);
  EXPECT_EQ(rows_for({"hash", "sha1", "hash/md5"}).size(), 4);
}

TEST(Patterns, OneThatMatchesNothingGetsTheNearestNames) {
  EXPECT_THAT([] { rows_for({"hash", "aes128-ctr"}); },
              throws<InvalidArgument>("nearest: cipher/aes-128-ctr."));
  EXPECT_THAT([] { rows_for({"sha-256"}); }, throws<InvalidArgument>("nearest: hash/sha256."));
}

TEST(Plans, CombineTheValuesOfEachAxisWhereItExists) {
  const auto rows =
      rows_for({"aes-128-ctr", "md5"}, {"bytes=1,2", "BYTES=2,3", "length=8,64", "cache=hot,cold"});
  ASSERT_EQ(rows.size(), 6 + 4);
  EXPECT_EQ(number(rows[5].params, "bytes"), 3);
  EXPECT_EQ(number(rows[9].params, "count"), GiB / 64);
  EXPECT_EQ(rows[9].defaults, (Words{"count", "keep"}));
}

TEST(Plans, FullHasTheClassicSelfTest) {
  const auto rows = rows_for({}, {}, true);
  const auto has = [&](const char* name, results::Params params) {
    params.emplace_back("cache", "cold");
    return std::ranges::count_if(
        rows, [&](const Row& row) { return row.benchmark == name && row.params == params; });
  };
  EXPECT_EQ(has("cipher/aes-128-ecb-encrypt", {{"bytes", 64 * MiB}}), 1);
  EXPECT_EQ(has("cipher/aes-128-ecb-decrypt", {{"bytes", 64 * MiB}}), 1);
  EXPECT_EQ(has("hash/sha1", {{"length", 16UL}, {"count", 4 * MiB}, {"keep", 16UL}}), 1);
  EXPECT_EQ(rows_for({"*-ecb-*", "*-ctr"}, {"bytes=4096"}, true).size(), 13)
      << "--set replaces the sweep";
}

TEST(Plans, FullHasFieldsFromEightBitsToTheGreatest) {
  std::set<std::uint64_t> products;
  std::set<std::uint64_t> sums;
  for (const Row& row : rows_for({"gf2n/add", "gf2n/mul"}, {}, true)) {
    (row.benchmark == "gf2n/add" ? sums : products).insert(number(row.params, "n"));
  }
  EXPECT_THAT(products, testing::IsSupersetOf({8, 163, 571, 2048, 859433, 6972593, 1 << 24}));
  EXPECT_EQ(sums.size(), 16);
  EXPECT_EQ(*sums.rbegin(), 1 << 28);
}

TEST(Plans, TheQuickSetLeavesOutWhatHasNoMeaningOnADevice) {
  const suites::Catalog catalog = suites::catalog();
  const Plan plan =
      make_plan(select_benchmarks(catalog, {}),
                {Device("cpu").info(), device::cuda::typical_device(90)}, {}, false, false);
  EXPECT_EQ(plan[0].rows.size(), 9 + 9 + 3 + 32 + 2 * 25);
  EXPECT_EQ(plan[1].rows.size(), 64 + 4 + 40) << "a lone GPU has no peer";
}

Words names_planned(const Words& patterns, const DeviceInfo& device) {
  const suites::Catalog catalog = suites::catalog();
  const Plan plan =
      plan_for_patterns(select_benchmarks(catalog, patterns), patterns, {device}, {}, false);
  Words names;
  for (const Row& row : plan[0].rows) names.push_back(row.benchmark);
  return names;
}

TEST(Plans, ABenchmarkThatADeviceCannotHaveIsLeftOutUnlessNamedExactly) {
  const DeviceInfo gpu = device::cuda::typical_device(90);
  for (const Words& patterns : {Words{}, Words{"memory"}, Words{"memory/l?"}, Words{"*"}}) {
    EXPECT_THAT(names_planned(patterns, gpu), testing::Contains("memory/l2"));
    EXPECT_THAT(names_planned(patterns, gpu), testing::Not(testing::Contains("memory/l3")));
  }
  for (const Words& patterns : {Words{"memory", "memory/l3"}, Words{"copy", " L3"}})
    EXPECT_THAT(names_planned(patterns, gpu), testing::Contains("memory/l3"));
}

TEST(Plans, TypesAndTensorCoresThatAGpuLacksAreLeftOutOfEverySuite) {
  DeviceInfo gpu = device::cuda::typical_device(75);
  gpu.has_f64 = false;
  for (const std::string suite : {"arith", "soak", "energy"}) {
    const Words names = names_planned({suite}, gpu);
    EXPECT_THAT(names, testing::IsSupersetOf({suite + "/fma-f32", suite + "/tensor-f16"}));
    for (const char* absent : {"/fma-f64", "/tensor-bf16"})
      EXPECT_THAT(names, testing::Not(testing::Contains(suite + absent)));
  }
}

TEST(Plans, RowsStayToGiveTheirReasonIfNoOtherIsLeft) {
  const DeviceInfo cpu = Device("cpu").info();
  EXPECT_THAT(names_planned({"link"}, cpu), testing::Contains("link/upload"));
  EXPECT_EQ(names_planned({"link", "md5"}, cpu), Words{"hash/md5"});
}

TEST(Plans, ASweepOfLongMessagesStaysWithinTheDefaultSize) {
  const auto rows = rows_for({"sha1"}, {"length=4096"}, true);
  EXPECT_GT(rows.size(), 2);
  for (const Row& row : rows) EXPECT_LE(number(row.params, "count"), GiB / 4096);
}

TEST(Plans, BadSettingsAreNamed) {
  for (const auto& [setting, words] :
       {std::pair{"colour=1", "the axes are access, address, addresses, block,"},
        {"bytes", "AXIS=VALUE"},
        {"bytes=", "not a size"},
        {"bytes=0", "at least 16"},
        {"bytes=100", "a multiple of 16"},
        {"bytes=2^60", "at most"},
        {"count=0", "at least 1"},
        {"keep=17", "for hash/md5, keep must be at most 16"},
        {"cache=warm", "cold or hot"}}) {
    const Words settings{setting};
    EXPECT_THAT([&] { rows_for({}, settings); }, throws<InvalidArgument>(words)) << setting;
  }
}

TEST(Plans, AnEndlessSweepIsRefused) {
  std::string values = "=1";
  for (int i = 2; i <= 1000; ++i) values += "," + std::to_string(i);
  EXPECT_THAT([&] { rows_for({"hash"}, {"length" + values, "count" + values, "grid" + values}); },
              throws<InvalidArgument>("more than 10000 rows"));
}

}  // namespace
}  // namespace kerngauge::run
