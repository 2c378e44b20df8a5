// What `compare` makes of less proof, and of repeated runs.
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "report/compare/formats.hpp"
#include "report/compare/words.hpp"
#include "results/json.hpp"
#include "results/merging.hpp"
#include "results/reading.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"

namespace kerngauge::report {
namespace {

results::Document run_taking(double milliseconds, const std::string& host = "node",
                             const char* benchmark = "hash/md5") {
  return test::document_of({test::row_at(1e12 / milliseconds, benchmark)}, test::a_gpu(host));
}

results::Document as_one(const std::vector<results::Document>& runs) {
  std::vector<results::Part> parts;
  for (const results::Document& run : runs) parts.push_back({std::to_string(parts.size()), run});
  return results::merged(parts);
}

results::Document runs_taking(const std::vector<double>& times) {
  std::vector<results::Document> runs;
  for (const double time : times) runs.push_back(run_taking(time));
  return as_one(runs);
}

std::string verdict_on(const results::Document& before, const results::Document& after,
                       bool is_strict = false) {
  Comparison comparison = compare({"old", "new"}, before, after, 0.05);
  comparison.is_strict = is_strict;
  return conclusion_text(comparison);
}

TEST(Proof, ARowThatIsNoLongerCheckedIsBrokenHoweverFast) {
  results::Document unchecked = run_taking(0.1);
  unchecked.results[0].status = results::Status::unchecked;
  EXPECT_EQ(verdict_on(run_taking(1), unchecked), "FAIL at a threshold of 5%: 1 broken.");
  EXPECT_THAT(verdict_on(unchecked, unchecked), testing::StartsWith("PASS"));
}

TEST(Proof, ARunForAProfilerPassesOnNeitherSide) {
  results::Document released = run_taking(3);
  released.command = {"run", "--profile"};
  released.results[0].time->samples.resize(1);
  const results::Document profiled = results::document_from_json(to_json(released));
  const auto fails =
      testing::StartsWith("FAIL at a threshold of 5%: a run was made with --profile");
  EXPECT_THAT(verdict_on(profiled, run_taking(1)), fails);
  EXPECT_THAT(verdict_on(run_taking(9), profiled), fails);
  EXPECT_THAT(verdict_on(as_one({run_taking(1), profiled}), run_taking(1)), fails);
}

TEST(Proof, TheVerdictNamesWhatWasNotComparedAndStrictFailsOnIt) {
  const auto expect_omitted = [](const results::Document& before, const results::Document& after,
                                 const std::string& words) {
    EXPECT_THAT(verdict_on(before, after),
                testing::AllOf(testing::StartsWith("PASS"),
                               testing::EndsWith("Not compared: " + words + ".")));
    EXPECT_THAT(verdict_on(before, after, true), testing::StartsWith("FAIL"));
  };
  results::Document more = run_taking(1);
  more.results[0].energy = {.per_unit = 1e-9};
  expect_omitted(more, run_taking(1), "the energy of 1 row");
  more = run_taking(1);
  more.results[0].accuracy = {.max_ulp = 1};
  expect_omitted(run_taking(1), more, "the error of 1 row");
  more = run_taking(1);
  test::add_device(more, test::a_gpu("node", "cuda:1"), {test::row_at(1e12, "hash/md5")});
  expect_omitted(more, run_taking(1), "the vanished device cuda:1, 1 row only in the old run");
  results::Document lost = more;
  lost.results[1] = {.benchmark = "hash/md5",
                     .host = "node",
                     .device = "cuda:1",
                     .status = results::Status::unsupported};
  expect_omitted(more, lost, "1 row with no figures in a run");
  EXPECT_EQ(verdict_on(lost, lost, true), "PASS at a threshold of 5%: 1 same, 1 unmeasured.");
}

TEST(Proof, AMeasuredPeakChangesNoComparison) {
  results::Document with_peak = run_taking(1);
  with_peak.results[0].rate->peak = {1, results::Resource::memory, "memory/copy"};
  EXPECT_EQ(verdict_on(run_taking(1), with_peak, true), "PASS at a threshold of 5%: 1 same.");
}

TEST(Proof, StrictDoesNotMissAnOldRowThatWasUnsupported) {
  const auto with_more = [](results::Status status) {
    results::Document old = run_taking(1);
    old.results.push_back(
        {.benchmark = "memory/l3", .host = "node", .device = "cuda:0", .status = status});
    test::add_device(old, test::a_gpu("node", "cpu"), {test::row_with(status, "link/upload")});
    return old;
  };
  EXPECT_EQ(verdict_on(with_more(results::Status::unsupported), run_taking(1), true),
            "PASS at a threshold of 5%: 1 same.");
  EXPECT_THAT(verdict_on(with_more(results::Status::error), run_taking(1), true),
              testing::StartsWith("FAIL"));
}

TEST(Repeats, ArePooledInAnyOrderAndTheirSpreadSetsTheInterval) {
  const auto row_of = [](const results::Document& before, const results::Document& after) {
    return nlohmann::json::parse(to_json(compare({"old", "new"}, before, after, 0.05)))["rows"].at(
        0);
  };
  const nlohmann::json row = row_of(runs_taking({1.0, 1.3}), run_taking(1.3));
  EXPECT_EQ(row, row_of(runs_taking({1.3, 1.0}), run_taking(1.3)));
  EXPECT_EQ(row["outcome"], "noisy");
  EXPECT_EQ(row["old_runs"], 2);
  EXPECT_NEAR(row["time"]["old"].get<double>(), std::sqrt(1.3) * 1e-3, 1e-12);
  EXPECT_EQ(row_of(runs_taking({1.0, 1.01}), run_taking(1.1))["outcome"], "worse");
  EXPECT_EQ(row_of(run_taking(1), runs_taking({1.3, 0.95, 1.0}))["outcome"], "noisy");
  EXPECT_EQ(row_of(runs_taking({0.9, 1, 1.1, 0.95, 1.05}),
                   runs_taking({1.1, 1.2, 1.3, 1.15, 1.25}))["outcome"],
            "worse");
}

TEST(Repeats, NarrowTheGuessThatHidesAChangeOfALink) {
  const auto links = [](const std::vector<double>& times) {
    std::vector<results::Document> runs;
    for (const double time : times)
      runs.emplace_back(run_taking(time, "node", "link/upload")).results[0].time->clock = "host";
    return as_one(runs);
  };
  EXPECT_THAT(verdict_on(links({1}), links({1.1})), testing::EndsWith("1 noisy."));
  EXPECT_THAT(verdict_on(links({1, 1.02, 0.98}), links({1.1, 1.12, 1.08})),
              testing::EndsWith("1 worse."));
}

TEST(Repeats, FromOtherMachinesServeANewOneButAFleetStaysApart) {
  const results::Document earlier = as_one({run_taking(1, "a"), run_taking(1.3, "b")});
  EXPECT_EQ(verdict_on(earlier, run_taking(1.3, "c")), "PASS at a threshold of 5%: 1 noisy.");
  EXPECT_THAT(verdict_on(earlier, as_one({run_taking(1.3, "a"), run_taking(1.3, "b")})),
              testing::EndsWith("1 worse, 1 same."));
}

TEST(Repeats, HideNoFailure) {
  const results::Document wrong =
      test::document_of({test::row_with(results::Status::wrong, "hash/md5")});
  EXPECT_THAT(verdict_on(run_taking(1), as_one({run_taking(1), wrong})),
              testing::EndsWith("1 broken."));
  EXPECT_THAT(verdict_on(as_one({wrong, run_taking(1)}), run_taking(2)),
              testing::EndsWith("1 worse."));
}

TEST(Repeats, ThatTheFirstReleaseMergedArePooledToo) {
  const std::string released =
      boost::replace_all_copy(to_json(runs_taking({1.0, 1.3})), "\"machine\"", "\"unknown\"");
  EXPECT_EQ(verdict_on(results::document_from_json(released), run_taking(1.3)),
            "PASS at a threshold of 5%: 1 noisy.");
}

}  // namespace
}  // namespace kerngauge::report
