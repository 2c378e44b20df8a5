// The HTML pages, in headless Chromium.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/page/html.hpp"
#include "report/probe.js.hpp"
#include "results/json.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

results::Row in_ops(double rate, const char* benchmark, const results::Params& params = {}) {
  results::Row row = row_at(rate, benchmark, params);
  row.rate->unit = "op/s";
  return row;
}

/// With something for each figure, a wrong row, and one that is above its limit.
results::Document with_everything() {
  std::vector rows{in_ops(60e12, "arith/fma-f32"),
                   in_ops(1e12, "math/sin", {{"type", "f32"}, {"variant", "precise"}}),
                   in_ops(30e12, "memory/roofline", {{"fmas", 64U}}),
                   row_at(3e12, "memory/copy", {{"bytes", 1U << 30}}),
                   row_at(2e9, "memory/copy", {{"bytes", 4096U}}),
                   row_at(9e12, "memory/read"),
                   row_with(results::Status::wrong, "hash/md5")};
  rows[0].rate->limit = 66e12;
  rows[0].energy = {.per_unit = 1e-11,
                    .marginal = results::Estimate{8e-12, 7e-12, 9e-12},
                    .trace = {{0, 100}, {1, 600}}};
  rows[1].accuracy = {.max_ulp = 1.5, .first_binade = -1, .by_binade = {1.0, std::nullopt, 1.5}};
  rows[5].rate->limit = 4e12;
  results::Document document = document_of(rows);
  add_device(document, a_gpu("node", "cuda:1"), {in_ops(59e12, "arith/fma-f32")});
  return document;
}

class Page : public testing::Test {
 protected:
  void SetUp() override {
    if (box.run("which chromium-headless-shell").status != 0)
      GTEST_SKIP() << "Chromium's headless shell is missing";
  }

  /// What probe.js finds. The browser can look up no host.
  [[nodiscard]] json opened(const std::string& page,
                            const char* options = "--window-size=1280,900") const {
    write_file(box / "page.html",
               fmt::format("{}<script>{}</script>", page, embedded::report_probe));
    const Outcome outcome = box.run(
        fmt::format("chromium-headless-shell --no-sandbox --disable-gpu --enable-logging=stderr "
                    "--user-data-dir=profile "
                    "'--host-resolver-rules=MAP * ~NOTFOUND' {} --dump-dom file://$PWD/page.html",
                    options));
    EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("Uncaught|Content Security")));
    const std::size_t start = outcome.out.find("FOUND") + 5;
    return json::parse(outcome.out.substr(start, outcome.out.rfind("FOUND") - start));
  }

  Sandbox box;
};

TEST_F(Page, HasItsPartsInOrderAndDrawsEachFigure) {
  const json found = opened(report::to_html(with_everything()));
  EXPECT_EQ(found["sections"],
            json({"Devices", "Headlines", "Anything wrong", "Figures", "All rows"}));
  EXPECT_EQ(found["headlines"], json({"60.00 Top/s", "1.000 Top/s", "30.00 Top/s", "3.000 TB/s"}));
  EXPECT_THAT(found["faults"].get<std::vector<std::string>>(),
              testing::ElementsAre("hash/md5: a cause", HasSubstr("memory/read")));
  for (const auto& [id, axes] : {std::pair("roofline", "rate (op/s) / intensity (op/B)"),
                                 {"sweeps", "rate (B/s) / bytes (B)"},
                                 {"math", "rate (op/s) / worst error (ULP)"},
                                 {"binades", "worst error (ULP) / binade of the argument (log2)"},
                                 {"energy", "row / energy (J/op)"},
                                 {"traces", "power (W) / time (s)"},
                                 {"side-by-side", "device / rate (op/s)"}}) {
    EXPECT_EQ(found["figures"].at(id).at(0)["axes"], axes);
    EXPECT_EQ(found["figures"][id][0]["coloured"], true) << id;
  }
  EXPECT_EQ(found["figures"]["roofline"][0]["points"][0]["x"], 16);
  EXPECT_EQ(found["figures"]["binades"][0]["points"],
            json::parse(R"([{"x": -1, "y": 1}, {"x": 1, "y": 1.5}])"));
  EXPECT_EQ(found["figures"]["energy"][0]["points"][1]["high"], 9e-12);
  EXPECT_EQ(found["sorted"], json({"2.000 GB/s", "60.00 Top/s"}));
  EXPECT_EQ(found["filtered"], json({"2.000 GB/s"}));
  EXPECT_EQ(found["colours"], json({"rgb(246, 247, 249)", "rgb(16, 19, 24)"}));
}

TEST_F(Page, ShowsAMeasuredPeakAsNeitherALimitNorAFault) {
  results::Row row = row_at(3e9, "cipher/aes-128-ctr");
  row.rate->peak = {2e9, results::Resource::memory, "memory/copy"};
  const json found = opened(report::to_html(document_of({row})));
  EXPECT_THAT(found["text"].get<std::string>(),
              testing::AllOf(HasSubstr("150% of the mem peak that memory/copy measured"),
                             HasSubstr("150%mem"), HasSubstr("not of a limit")));
  EXPECT_TRUE(found["faults"].empty());
}

TEST_F(Page, FitsADarkPhoneAndKeepsTextAsText) {
  const std::string hostile =
      "</script><script>injected = 1</script><!--<img src=x> {data} " + std::string(200, 'w');
  results::Document document = with_everything();
  document.command = {hostile};
  document.devices[0].name = document.results[0].benchmark = hostile;
  document.results[6].message = hostile;
  document.results[1].params.emplace_back("__proto__", hostile);
  const results::Document other = with_everything();
  for (const std::string& page :
       {report::to_html(document),
        to_html(report::compare({hostile, "new"}, document, other, 0.05))}) {
    const json found =
        opened(page, "--window-size=360,740 --blink-settings=preferredColorScheme=0");
    EXPECT_THAT(found["text"].get<std::string>(), HasSubstr(hostile));
    EXPECT_EQ(found["injected"], false);
    EXPECT_EQ(found["overflows"], false);
    EXPECT_EQ(found["colours"][0], "rgb(16, 19, 24)");
  }
}

TEST_F(Page, DrawsNoTwoUnitsOnOneAxis) {
  const std::vector rows{row_at(3e12, "group/scan", {{"scope", "device"}, {"block", 64U}}),
                         row_at(2e12, "group/scan", {{"scope", "device"}, {"block", 128U}}),
                         in_ops(9e11, "group/scan", {{"scope", "block"}, {"block", 64U}}),
                         in_ops(8e11, "group/scan", {{"scope", "warp"}, {"block", 64U}})};
  const json figures = opened(report::to_html(document_of(rows)))["figures"].at("sweeps");
  ASSERT_EQ(figures.size(), 2);
  EXPECT_EQ(figures[0]["axes"], "rate (B/s) / block");
  EXPECT_EQ(figures[1]["axes"], "scope / rate (op/s)");
  for (const json& figure : figures) EXPECT_EQ(figure["points"].size(), 2);
}

TEST_F(Page, DrawsEachBenchmarksShareOfItsLimitAlongAnAxis) {
  std::vector<results::Row> rows;
  for (const char* name : {"gf2n/mul", "gf2n/square", "gf2n/pow"}) {
    for (const unsigned n : {256, 64}) {
      rows.push_back(in_ops(n * 1e9, name, {{"n", n}}));
      if (rows.size() <= 4) rows.back().rate->limit = rows.size() <= 2 ? 512e9 : 256e9;
    }
  }
  const json figures = opened(report::to_html(document_of(rows)))["figures"].at("shares");
  ASSERT_EQ(figures.size(), 1);
  EXPECT_EQ(figures[0]["axes"], "share of the limit (%) / n");
  std::vector<double> shares;
  for (const json& point : figures[0]["points"]) shares.push_back(point["y"]);
  EXPECT_THAT(shares, testing::ElementsAre(12.5, 50, 25, 100));
}

TEST_F(Page, OfASweepHasAColumnForEachAxisAHeatMapAndTheBestOnTheRoofline) {
  std::vector<results::Row> rows;
  for (unsigned i = 0; i < 8; ++i) {
    rows.push_back(
        in_ops(1e12 / (i + 1), "kernel/own", {{"n", i / 4}, {"X", i / 2 % 2}, {"Y", i % 2}}));
    rows.back().rate->intensity = 4;
    rows.back().rate->arithmetic_limit = 60e12;
  }
  rows[3].status = results::Status::wrong;
  results::Document document = sweep_of(rows);
  document.devices[0].memory_bytes_per_s = 3e12;
  const json found = opened(report::to_html(document), "--window-size=360,740");
  EXPECT_THAT(found["titles"].get<std::vector<std::string>>(),
              testing::IsSupersetOf({"n", "X", "Y", "time"}));
  // As it opens; with its two axes swapped; and for the other job.
  EXPECT_EQ(found["heat"], json::parse(R"([["1.00 ms", "3.00 ms", "2.00 ms", "wrong"],
      ["1.00 ms", "2.00 ms", "3.00 ms", "wrong"], ["5.00 ms", "6.00 ms", "7.00 ms", "8.00 ms"]])"));
  const json& points = found["figures"]["roofline"][0]["points"];
  EXPECT_EQ(points[0]["y"], 1e12);
  EXPECT_EQ(points[1]["y"], 2e11);
  EXPECT_EQ(points[3], json::parse(R"({"x": 20, "y": 60e12})"));
  EXPECT_EQ(found["overflows"], false);
}

TEST_F(Page, OfAComparisonShowsChangesWithTheirIntervals) {
  const auto before = document_of({row_at(1e12, "a"), row_at(2e9, "b"), row_at(1, "gone")});
  const auto after = document_of({row_at(0.8e12, "a"), row_at(2e9, "b")});
  const json found = opened(to_html(report::compare({"old", "new"}, before, after, 0.05)));
  EXPECT_THAT(
      found["text"].get<std::string>(),
      testing::AllOf(HasSubstr("FAIL at a threshold of 5%: 1 worse"), HasSubstr("cuda:0 gone")));
  const json& figure = found["figures"]["changes"][0];
  EXPECT_EQ(figure["axes"], "row / change in time (%)");
  EXPECT_NEAR(figure["points"][0]["x"], 25, 1e-9);
  EXPECT_LT(figure["points"][0]["low"], 24);
  EXPECT_EQ(found["sorted"], json({"2.000 GB/s", "800.0 GB/s"}));
}

TEST_F(Page, OfAThousandDevicesStaysSmallInTheBrowser) {
  if (sanitized) GTEST_SKIP() << "it is slow there";
  write_file(box / "one.json", to_json(with_everything()));
  const json found =
      opened(box.run("fleet_results one.json 1000 7 1 | kerngauge report - --html -").out);
  EXPECT_LT(found["elements"], 1500);
  EXPECT_THAT(found["text"].get<std::string>(), HasSubstr("1 to 50 of 7000"));
  EXPECT_EQ(found["figures"]["side-by-side"][0]["points"].size(), 1000);
}

}  // namespace
}  // namespace kerngauge::test
