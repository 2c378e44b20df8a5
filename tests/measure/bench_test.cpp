// `kerngauge::bench`, on a function of the host's.
#include <numeric>

#include "results/reading.hpp"
#include "support/devices.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using ArrayRole = BenchArray::Role;

template <class T>
void running_sums(const BenchArguments& arrays) {
  const std::span<T> x = arrays.get<T>("x");
  std::partial_sum(x.begin(), x.end(), arrays.get<T>("sums").begin());
  ++arrays.get<std::uint32_t>("calls")[0];
}

BenchCase scan_case() {
  return {.name = "scan",
          .arrays = {{"x", "f32", 1000},
                     {"sums", "f32", 1000, ArrayRole::output},
                     {"calls", "u32", 1, ArrayRole::updated},
                     {"spare", "u8", 0, ArrayRole::scratch}},
          .call = [](const BenchArguments& arrays, CudaStream) { running_sums<float>(arrays); },
          .exact = running_sums<double>,
          .min_time = {}};
}

BenchResult on_cpu(const BenchCase& what) { return bench(Device("cpu"), what); }

TEST(Bench, TimesAnHonestCallAndSavesIt) {
  BenchCase scan = scan_case();
  const BenchResult alone = on_cpu(scan);
  ASSERT_TRUE(alone.ok) << alone.text;
  EXPECT_GT(alone.time->count(), 0);
  EXPECT_THAT(alone.bits, testing::Optional(testing::AllOf(testing::Gt(18), testing::Lt(24))));
  EXPECT_FALSE(alone.speedup);

  scan.reference = scan.call;
  scan.work.items = 1000;
  scan.params = {{"n", 1000U}};
  const BenchResult compared = on_cpu(scan);
  EXPECT_GT(compared.speedup, 0);
  EXPECT_THAT(compared.text, testing::StartsWith("kernel/scan n=1000 on cpu"));

  const Sandbox sandbox;
  save(std::array{alone, compared}, sandbox / "rows.json");
  const results::Document saved = results::read_results(sandbox / "rows.json");
  EXPECT_EQ(saved.results.at(1).rate->unit, "item/s");
  save({}, sandbox / "rows.json");
  EXPECT_THAT(results::read_results(sandbox / "rows.json").results, testing::IsEmpty());
}

TEST(Bench, GivesNoTimeToAMistake) {
  const auto text_after = [](const std::function<void(const BenchArguments&)>& mistake) {
    BenchCase scan = scan_case();
    scan.call = [&](const BenchArguments& arrays, CudaStream) {
      running_sums<float>(arrays);
      mistake(arrays);
    };
    const BenchResult result = on_cpu(scan);
    EXPECT_FALSE(result.ok || result.time);
    return result.text;
  };
  using testing::HasSubstr;
  using Arrays = const BenchArguments&;
  EXPECT_THAT(text_after([](Arrays a) { a.get<float>("sums")[7] += 1; }), HasSubstr("sums[7]"));
  EXPECT_THAT(text_after([](Arrays a) { --a.get<int>("calls")[0]; }), HasSubstr("calls[0]"));
  EXPECT_THAT(text_after([](Arrays a) { a.get<float>("x")[0] = 2; }), HasSubstr("the input x"));
  EXPECT_THAT(text_after([](Arrays a) { *std::to_address(a.get<float>("sums").end()) = 1; }),
              HasSubstr("outside sums"));
}

TEST(Bench, TakesTheUsersOwnFill) {
  BenchCase scan = scan_case();
  scan.arrays[0].fill = [](std::uint64_t, ByteSpan bytes) { std::ranges::fill(bytes, 0); };
  scan.arrays[2].role = ArrayRole::scratch;
  EXPECT_THAT(on_cpu(scan).text, testing::HasSubstr("outputs of all zeros would pass"));
}

TEST(Bench, NamesWhatIsWrongWithACase) {
  const auto expect_refusal = [](const char* words, const std::function<void(BenchCase&)>& spoil) {
    BenchCase scan = scan_case();
    spoil(scan);
    EXPECT_THAT([&] { on_cpu(scan); }, throws<InvalidArgument>(words));
  };
  expect_refusal("no `call`", [](BenchCase& c) { c.call = {}; });
  expect_refusal("nothing checks", [](BenchCase& c) { c.exact = {}; });
  expect_refusal("'float' is no type", [](BenchCase& c) { c.arrays[0].type = "float"; });
  expect_refusal("two arrays", [](BenchCase& c) { c.arrays[1].name = "x"; });
  expect_refusal("no array is named 'x'", [](BenchCase& c) { c.arrays[0].name = "y"; });
  expect_refusal("8 bytes in this call", [](BenchCase& c) { c.exact = running_sums<float>; });
  expect_refusal("'cache' already", [](BenchCase& c) { c.params = {{"cache", "hot"}}; });
}

}  // namespace
}  // namespace kerngauge::test
