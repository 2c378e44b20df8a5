#include "run/peaks.hpp"

#include <nlohmann/json.hpp>

#include "measure/draws.hpp"
#include "report/cells.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/measuring.hpp"
#include "support/process.hpp"
#include "system/sizes.hpp"

namespace kerngauge::run {
namespace {

using results::Resource;
using results::Row;

Row drawing(double rate, const std::vector<results::Draw>& draws,
            const results::Params& params = {}) {
  Row row = test::row_at(rate, "any/kernel", params);
  row.rate->draws = draws;
  return row;
}

Row probe_of(Resource resource, double rate, const results::Params& params = {}) {
  Row row = drawing(rate, {{resource, rate}}, params);
  row.benchmark = fmt::format("any/probe-{}", rate);
  row.probes = resource;
  return row;
}

/// The `limit` cell of each row, on a device of eight threads.
std::vector<std::string> cells_of(std::vector<Row> rows) {
  Peaks peaks(8);
  for (const Row& row : rows) peaks.learn_from(row);
  std::vector<std::string> cells;
  for (Row& row : rows) {
    peaks.relate(row);
    cells.push_back(report::share_cell(row));
  }
  return cells;
}

TEST(Peaks, TheBestProbeIsThePeakAndOtherRowsAreSharesOfIt) {
  EXPECT_THAT(cells_of({probe_of(Resource::memory, 80), probe_of(Resource::memory, 100),
                        drawing(20, {{Resource::memory, 40}}),
                        drawing(60, {{Resource::memory, 120}}), drawing(1, {{Resource::f64, 1}})}),
              testing::ElementsAre("80% mem", "peak", "40% mem", "120%mem", "unknown"));
}

TEST(Peaks, ARowIsSetAgainstThePeakThatItComesClosestTo) {
  EXPECT_THAT(cells_of({probe_of(Resource::memory, 100), probe_of(Resource::f32, 1000),
                        drawing(1, {{Resource::f32, 900}, {Resource::memory, 10}}),
                        drawing(1, {{Resource::f32, 100}, {Resource::memory, 70}})}),
              testing::ElementsAre("peak", "peak", "90% f32", "70% mem"));
}

TEST(Peaks, AreKeptApartForEachNumberOfThreads) {
  const auto on = [](std::uint64_t threads) { return results::Params{{"threads", threads}}; };
  const std::vector<results::Draw> draws{{Resource::memory, 10}};
  EXPECT_THAT(
      cells_of({probe_of(Resource::memory, 100, on(8)), probe_of(Resource::memory, 20, on(1)),
                drawing(1, draws, on(1)), drawing(1, draws, on(2)), drawing(1, draws)}),
      testing::ElementsAre("peak", "peak", "50% mem", "unknown", "10% mem"));
}

TEST(Peaks, NoneIsSetByARowThatIsNotFullyChecked) {
  std::vector rows(5, probe_of(Resource::memory, 100));
  rows[0].status = results::Status::wrong;
  rows[1].status = results::Status::unchecked;
  rows[2].check = {.scope = "the operands are zeros"};
  rows[3].time->is_profile = true;
  rows[4].rate->limit = 50;
  for (const Row& row : rows)
    EXPECT_EQ(cells_of({row, drawing(1, {{Resource::memory, 1}})})[1], "unknown");
}

TEST(Peaks, ARowWithALimitGetsNoneAndWaitsForNone) {
  const std::vector planned{probe_of(Resource::memory, 100)};
  Row row = drawing(10, {{Resource::memory, 10}});
  EXPECT_TRUE(awaits_a_peak(row, planned));
  EXPECT_FALSE(awaits_a_peak(row, std::vector{probe_of(Resource::f32, 100)}));
  row.rate->limit = 40;
  EXPECT_FALSE(awaits_a_peak(row, planned));
  Peaks peaks;
  peaks.learn_from(planned[0]);
  peaks.relate(row);
  EXPECT_FALSE(row.rate->peak);
}

/// The names of what a benchmark draws on, on a processor with 2 MiB of L2 and 32 MiB of L3.
std::string drawn_by(const char* name, const std::vector<std::string>& settings) {
  DeviceInfo cpu = Device("cpu").info();
  cpu.cache_bytes = 2 * MiB;
  cpu.l3_bytes = 32 * MiB;
  std::string text;
  for (const auto& [resource, per_s] :
       measure::draws_of(cpu, test::work_on(cpu, name, settings).as_run_on(cpu), 1))
    text += fmt::format("{} {:g}Mi;", name_of(resource), per_s / MiB);
  return text;
}

TEST(Peaks, DataThatACacheCouldServeIsNotHeldAgainstMemory) {
  EXPECT_EQ(drawn_by("aes-128-ctr", {"bytes=64MiB"}), "memory 128Mi;");
  EXPECT_EQ(drawn_by("aes-128-ctr", {"bytes=16MiB"}), "l3 32Mi;");
  EXPECT_EQ(drawn_by("aes-128-ctr", {"bytes=1MiB"}), "");
  EXPECT_EQ(drawn_by("memory/copy", {"bytes=16MiB"}), "l3 32Mi;");
  EXPECT_EQ(drawn_by("memory/l2", {"bytes=16KiB"}), "") << "L1 holds it";
  EXPECT_EQ(drawn_by("sha256", {"count=2^22"}), "memory 192Mi;");
  EXPECT_EQ(drawn_by("gf2n/mul", {"count=2^22"}), "memory 192Mi;");
}

TEST(Peaks, AStrideIsHeldAgainstTheLevelThatHasTheLinesItTouches) {
  EXPECT_EQ(drawn_by("memory/stride", {"bytes=128MiB", "stride=16"}), "memory 8Mi;");
  EXPECT_EQ(drawn_by("memory/stride", {"bytes=128MiB", "stride=128"}), "l3 1Mi;");
}

TEST(Peaks, ARunPrintsEachRowWithThePeakThatItsResultsHave) {
  // One iteration is far slower, so the first row is the best only until the second has run.
  const test::Sandbox box;
  const test::Outcome run =
      box.run("kerngauge run -d cpu add-f32 --set iterations=1,1024 --min-time 5ms --json r.json");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out,
              testing::ContainsRegex("iterations=1 [^\n]*% f32 .*iterations=1024 [^\n]* peak "));
  EXPECT_EQ(run.out, box.run("kerngauge report r.json").out);
  const auto rows = nlohmann::json::parse(test::read_file(box / "r.json"))["results"];
  EXPECT_TRUE(rows[0]["rate"]["limit"].is_null());
  EXPECT_NEAR(
      rows[0]["rate"]["peak"]["value"].get<double>() / rows[1]["rate"]["value"].get<double>(), 1,
      1e-9);
}

}  // namespace
}  // namespace kerngauge::run
