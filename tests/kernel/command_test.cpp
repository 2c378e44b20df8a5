// `kerngauge kernel`, called as a user calls it.
#include <fmt/format.h>

#include <csignal>

#include "kernel/running.hpp"
#include "kernel/specs.hpp"

namespace kerngauge::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

KERNEL_COMMAND_ON(kernel_devices(), OwnKernel);

TEST_P(OwnKernel, EachExampleIsRight) {
  if (!has_numpy(box) || !std::filesystem::exists(examples))
    GTEST_SKIP() << "it needs NumPy and the examples";
  for (const auto& [name, settings] :
       {std::pair{"saxpy", "--set block=64"},
        {"sum", "--set block=128 --set items=4"},
        {"scan", "--set block=128 --set items=4"},
        {"transpose", "--set height=8 --set pad=1"},
        {"matmul", "--set x=8 --set y=8 --set tx=2 --set ty=2 --set depth=8"}}) {
    const Ran ran = run(fmt::format("'{}/{}-{}.toml' --set n=96 {}", examples.string(), name,
                                    is_cuda() ? "cu" : "cl", settings));
    ASSERT_EQ(ran.status, 0) << ran.err;
    const json& row = ran.document["results"][0];
    EXPECT_EQ(row["benchmark"], fmt::format("kernel/{}", name));
    EXPECT_GT(row["check"]["checked"], 0);
    EXPECT_EQ(row["check"]["checked"], row["check"]["total"]);
  }
}

TEST_P(OwnKernel, EachKindOfFaultIsARowAndTheBestIsRight) {
  write_doubling(box);
  const Ran ran = run("k.toml --set FAULT=0,1,2,3,4,5 --md r.md");
  EXPECT_EQ(ran.status, 1);
  ASSERT_THAT(ran.statuses(), ElementsAre("ok", "wrong", "wrong", "wrong", "wrong", "error"));
  EXPECT_THAT(ran.err, HasSubstr("y[7]: expected"));
  EXPECT_EQ(ran.message(1), "1 of 100 outputs differ from the expression");
  EXPECT_THAT(ran.message(2), HasSubstr("written outside y"));
  EXPECT_THAT(ran.message(3), HasSubstr("written into the input x"));
  EXPECT_THAT(ran.message(4), HasSubstr("outputs differ")) << "it writes nothing";
  EXPECT_THAT(ran.message(5), testing::ContainsRegex("k\\.cl[:(]11"));
  EXPECT_TRUE(ran.document["results"][1]["rate"].is_null());
  EXPECT_EQ(ran.document["tuning"]["rankings"][0]["best"]["params"]["FAULT"], 0);
  EXPECT_THAT(read_file(box / "r.md"), HasSubstr("- best: n=100 FAULT=0"));
  EXPECT_THAT(run("k.toml --set FAULT=3,0").statuses(), ElementsAre("wrong", "ok"))
      << "a spoilt input is made anew";
  const Ran large = run("k.toml --set block=2^20,32");
  EXPECT_THAT(large.statuses(), ElementsAre("unsupported", "ok"));
  EXPECT_EQ(large.status, 0);
}

TEST_P(OwnKernel, ACrashAndAHangAreRowsBetweenGoodOnes) {
  if (GetParam() != expendable_device()) GTEST_SKIP() << "it crashes and hangs on purpose";
  if (sanitized) GTEST_SKIP() << "it waits for a timeout";
  write_doubling(box);
  ASSERT_EQ(run("k.toml --set FAULT=0,8").status, 0)
      << "so that compiling is not what takes the time";
  const Ran ran = run("k.toml --set FAULT=0,6,7,8 --timeout 6s");
  EXPECT_THAT(ran.statuses(), ElementsAre("ok", "error", "error", "ok"));
  EXPECT_THAT(ran.message(2), HasSubstr("no result within"));
}

TEST_P(OwnKernel, WhatNothingChecksIsRefusedOrSaysSo) {
  write_doubling(box, {{"expect = \"2 * x + y\"", "output = true"}});
  EXPECT_THAT(run("k.toml").err, HasSubstr("k.toml:21: nothing checks"));
  const Ran ran = run("k.toml --unchecked --set FAULT=1,2 --csv r.csv");
  EXPECT_THAT(ran.statuses(), ElementsAre("unchecked", "wrong"));
  EXPECT_GT(ran.document["results"][0]["rate"]["value"], 0);
  EXPECT_THAT(ran.err, HasSubstr(", unchecked"));
  EXPECT_THAT(read_file(box / "r.csv"), HasSubstr(",unchecked,"));
  EXPECT_EQ(run("k.toml --unchecked").status, 0);
}

TEST_P(OwnKernel, ArgumentsAreHeldAgainstTheSignature) {
  for (const auto& [from, to, words] :
       {std::tuple{"type = \"u32\"", "type = \"u64\"", "k.toml:12: 'n' is one u64, and argument 1"},
        {"type = \"u32\"", "type = \"f32\"", "k.toml:12: 'n' is one f32"},
        {"[[arg]]\nname = \"n\"\ntype = \"u32\"\n", "",
         "k.toml:2: doubling takes 3 arguments, and the spec gives it 2"}}) {
    write_doubling(box, {{from, to}});
    const Ran ran = run("k.toml");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(words));
  }
}

TEST_P(OwnKernel, FilesGiveInputsAndAnswersAndAnIncludeIsNeverStale) {
  write_doubling(box, {{"fill = [-1.0, 1.0]", "file = \"x.npy\""},
                       {"fill = \"i\"", "fill = 0"},
                       {"expect = \"2 * x + y\"", "expect_file = \"y.npy\""}});
  write_file(box / "x.npy", npy("<f4", "(10, 10)", std::vector<float>(100, 0.1F)));
  write_file(box / "y.npy", npy("<f8", "(100,)", std::vector<double>(100, 0.2)));
  EXPECT_THAT(run("k.toml").statuses(), ElementsAre("ok"));
  write_file(box / "my headers/factor.h", "#define FACTOR 3\n");
  EXPECT_THAT(run("k.toml").statuses(), ElementsAre("wrong"));
}

TEST_P(OwnKernel, AReferenceInF64ServesAnF32OutputUnderEachMacro) {
  if (!device().info().has_f64) GTEST_SKIP() << "it has no f64";
  write_doubling(
      box, {{"expect = \"2 * x + y\"", "output = true\nreference_type = \"f64\""},
            {"[axes]", "reference = { kernel = \"exact\", global = \"n\", local = 32 }\n[axes]"}});
  EXPECT_THAT(run("k.toml --set FAULT=0,1,9").statuses(), ElementsAre("ok", "wrong", "ok"));
}

TEST_P(OwnKernel, NoToleranceLetsAnUnwrittenOutputPass) {
  write_doubling(box, {{"fill = \"i\"", ""}, {"2 * x + y", "0"}, {"ulp = 1", "abs = 1e6"}});
  EXPECT_THAT(run("k.toml --set FAULT=4").statuses(), ElementsAre("wrong"));
}

TEST_P(OwnKernel, TheIncludeThatIsCompiledIsTheOneThatTheSpecLeadsTo) {
  write_doubling(box);
  write_file(box / "factor.h", "#define FACTOR 3\n");
  ASSERT_EQ(box.run("mkdir far && mv k.* 'my headers' far").status, 0);
  EXPECT_THAT(run("far/k.toml").statuses(), ElementsAre("ok"));
}

TEST_P(OwnKernel, AFaultyReferenceIsNamedAsThat) {
  write_doubling(
      box,
      {{"expect = \"2 * x + y\"", "output = true"},
       {"[axes]", "reference = { kernel = \"doubling\", global = \"n\", local = 32 }\n[axes]"}});
  EXPECT_THAT(run("k.toml --set FAULT=3").err,
              HasSubstr("k.toml:8: the reference kernel is at fault"));
}

TEST_P(OwnKernel, AnInterruptedSweepGoesOnUnlessItsSourceHasChanged) {
  write_doubling(box);
  const std::string sweep = fmt::format(
      "kerngauge kernel k.toml -d {} --set n=100,200,300 --min-time 200ms ", GetParam());
  const pid_t shell = box.start("exec " + sweep + "--json r.json");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(box / "r.json"); }));
  kill(shell, SIGINT);
  EXPECT_EQ(box.wait(shell).status, 128 + SIGINT);
  const json part = json::parse(read_file(box / "r.json"));
  ASSERT_FALSE(part["complete"]);

  EXPECT_THAT(box.run(sweep + "--resume r.json --seed 2").err, HasSubstr("--seed 1"));
  ASSERT_EQ(box.run(sweep + "--resume r.json").status, 0);
  const json whole = json::parse(read_file(box / "r.json"));
  EXPECT_TRUE(whole["complete"]);
  EXPECT_EQ(whole["results"].size(), 3);
  EXPECT_EQ(whole["results"][0], part["results"][0]);
  EXPECT_EQ(whole["tuning"]["rankings"].size(), 3) << "each size is a job of its own";

  write_file(box / "my headers/factor.h", "#define FACTOR (2)\n");
  const Outcome refused = box.run(sweep + "--resume r.json");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("has changed"));
  EXPECT_EQ(json::parse(read_file(box / "r.json")), whole);
}

TEST_P(OwnKernel, ASearchKeepsToItsBudgetAndDropsWhatIsSlow) {
  write_doubling(box,
                 {{"FAULT = [0]", "FAULT = [10]\nidle = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]"},
                  {"global = \"n\"", "global = \"n + 1000 * (idle % 2)\""}});
  const Ran ran = run("k.toml --budget 8");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(ran.document["results"].size(), 8);
  EXPECT_THAT(ran.err, testing::AllOf(HasSubstr("dropped early"), HasSubstr("a finalist")));
  EXPECT_EQ(ran.document["tuning"]["rankings"][0]["best"]["params"]["idle"].get<int>() % 2, 0);
}

}  // namespace
}  // namespace kerngauge::test
