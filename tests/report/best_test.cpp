// `compare --best`.
#include "report/compare/formats.hpp"
#include "report/compare/words.hpp"
#include "results/json.hpp"
#include "results/merging.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/process.hpp"

namespace kerngauge::report {
namespace {

using test::sweep_of;
using testing::HasSubstr;

results::Row tried(double milliseconds, const results::Params& params,
                   const char* kernel = "kernel/old") {
  return test::row_at(1e12 / milliseconds, kernel, params);
}

results::Document old_sweep() {
  return sweep_of({tried(3, {{"n", 1U}, {"B", 32U}}), tried(2, {{"n", 1U}, {"B", 64U}}),
                   tried(5, {{"n", 2U}, {"B", 32U}}), tried(9, {{"n", 2U}, {"B", 64U}})});
}

std::string verdict_on_best(const results::Document& after,
                            const results::Document& before = old_sweep()) {
  return conclusion_text(compare({"old", "new"}, before, after, 0.05, true));
}

TEST(Best, IsHeldAgainstTheBestOfItsJobWhateverTheNamesAndAxes) {
  const auto renamed = [](double large) {
    return sweep_of({tried(large, {{"TILE", 4U}, {"size", 2U}}, "kernel/new"),
                     tried(50, {{"TILE", 8U}, {"size", 2U}}, "kernel/new"),
                     tried(1, {{"TILE", 4U}, {"size", 1U}}, "kernel/new")},
                    "size");
  };
  EXPECT_EQ(verdict_on_best(renamed(5)), "PASS at a threshold of 5%: 1 better, 1 same.");
  EXPECT_EQ(verdict_on_best(renamed(6)), "FAIL at a threshold of 5%: 1 worse, 1 better.");
  const test::Sandbox box;
  test::write_file(box / "old.json", to_json(old_sweep()));
  test::write_file(box / "new.json", to_json(renamed(5)));
  EXPECT_THAT(box.run("kerngauge compare --best old.json new.json").out,
              HasSubstr("the old best was kernel/old n=1 B=64"));
  EXPECT_EQ(box.run("kerngauge compare old.json new.json").status, 1);
}

TEST(Best, OfAnotherJobIsNoMatch) {
  results::Document larger = sweep_of({tried(1, {{"m", 1U}})}, "m");
  larger.results[0].rate->value *= 64;
  EXPECT_THAT(verdict_on_best(larger), HasSubstr("nothing is shared"));
  EXPECT_THAT(verdict_on_best(sweep_of({tried(1, {{"n", 3U}, {"B", 32U}})})),
              HasSubstr("FAIL at a threshold of 5%: nothing is shared"));
  EXPECT_THAT([] { verdict_on_best(test::document_of({tried(1, {})})); },
              test::throws<InvalidArgument>("'new' is none"));
}

TEST(Best, MustBeRightAndUndisputed) {
  results::Document after = old_sweep();
  const auto spoil = [&](std::size_t i) {
    after.results[i].status = results::Status::wrong;
    after.results[i].time.reset();
  };
  spoil(3);
  EXPECT_EQ(verdict_on_best(after), "PASS at a threshold of 5%: 2 same.");
  spoil(2);
  EXPECT_EQ(verdict_on_best(after), "FAIL at a threshold of 5%: 1 broken, 1 same.");
  after = old_sweep();
  after.results[0].check = {.answers = {{"y", 1, "a"}}};
  after.results[1].check = {.answers = {{"y", 1, "b"}}};
  EXPECT_THAT(verdict_on_best(after), HasSubstr("FAIL at a threshold of 5%: a job has no best"));
}

TEST(Best, IsChosenAfterRepeatsArePooled) {
  results::Document lucky = old_sweep();
  lucky.results[0] = sweep_of({tried(1.5, {{"n", 1U}, {"B", 32U}})}).results[0];
  const results::Document both = results::merged({{"a", old_sweep()}, {"b", lucky}});
  const results::Document after = old_sweep();
  const Comparison comparison = compare({"old", "new"}, both, after, 0.05, true);
  EXPECT_EQ(comparison.changes.at(0).runs.before, 2);
  EXPECT_EQ(comparison.changes[0].rows.before->params, after.results[1].params);
}

}  // namespace
}  // namespace kerngauge::report
