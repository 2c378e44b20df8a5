// Each mistake in the table of docs/judge.md, through the program.
#include "kernel/mistakes.cl.hpp"
#include "kernel/running.hpp"
#include "kernel/specs.hpp"

namespace kerngauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string mistakes_spec = R"(source = "k.cl"
kernel = "mistaken"
global = "n"
local = "block"
shared = 256
[axes]
n = [1024]
block = [64]
STEPS = [0]
MISTAKE = [0]
[[arg]]
name = "n"
type = "u32"
[[arg]]
name = "x"
type = "f32"
count = "n"
fill = [0.5, 1.5]
[[arg]]
name = "y"
type = "f32"
count = "n"
expect = "2 * x"
tolerance = "auto"
[[arg]]
name = "memo"
type = "f32"
count = "n"
scratch = true
)";

class Mistakes : public KernelCommand {
 protected:
  [[nodiscard]] Ran judged(const std::string& arguments, const Edits& edits = {}) const {
    write_file(box / "k.toml", edited(mistakes_spec, edits));
    write_file(box / "k.cl", std::string(embedded::kernel_mistakes.text));
    return run("k.toml " + arguments);
  }

  static Edits with_reference(const char* kernel, const char* answer = "output = true") {
    return {
        {"expect = \"2 * x\"", answer},
        {"[axes]",
         fmt::format(
             "reference = {{ kernel = \"{}\", global = \"n\", local = 64, shared = 256 }}\n[axes]",
             kernel)}};
  }

  static void expect_no_figures(const Ran& ran, const char* status, const char* words) {
    EXPECT_EQ(ran.status, 1) << ran.err;
    for (std::size_t i = 0; i < ran.statuses().size(); ++i) {
      EXPECT_EQ(ran.row(i)["status"], status);
      EXPECT_THAT(ran.message(i), HasSubstr(words));
      EXPECT_TRUE(ran.row(i)["time"].is_null() && ran.row(i)["rate"].is_null());
    }
    EXPECT_TRUE(ran.document["tuning"]["rankings"].empty());
  }
};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Mistakes);
INSTANTIATE_TEST_SUITE_P(, Mistakes, testing::ValuesIn(kernel_devices()), device_label);

TEST_P(Mistakes, AnHonestKernelIsCheckedOnEveryLaunch) {
  const Ran ran = judged("");
  ASSERT_EQ(ran.status, 0) << ran.err;
  const nlohmann::json& check = ran.row()["check"];
  EXPECT_GE(check["launches"], ran.row()["time"]["samples"].size() + 2)
      << "the first, and the unseen";
  EXPECT_GE(check["input_sets"], 8);
  EXPECT_TRUE(check["scope"].is_null());
  EXPECT_EQ(ran.row()["accuracy"]["bits"], 24);
  EXPECT_EQ(judged("--profile").row()["check"]["launches"], 1);
}

TEST_P(Mistakes, NoLaunchFindsAnEarlierAnswerInItsOutputOrScratch) {
  EXPECT_THAT(judged("--set mistake=1,2", {{"[0.5, 1.5]", "\"i + 1\""}}).statuses(),
              ElementsAre("ok", "ok"));
  expect_no_figures(judged("--set mistake=3"), "wrong", "1024 of 1024 outputs differ");
}

TEST_P(Mistakes, SharedMemoryKeepsNothingFromAnEarlierLaunch) {
  // On inputs that never change, only the first row's first launch would show it otherwise.
  // A processor's driver chooses the threads whose shared memory is overwritten.
  expect_no_figures(judged("--set mistake=4 --set steps=0,1 --set n=64", {{"[0.5, 1.5]", "1"}}),
                    "wrong", Device(GetParam()).info().is_gpu ? "64 of 64" : "of 64");
}

TEST_P(Mistakes, AReadPastAnInputMeetsNan) {
  const Ran ran = judged("--set mistake=5");
  expect_no_figures(ran, "wrong", "1 of 1024");
  EXPECT_THAT(ran.row()["check"]["mismatches"][0]["got"].get<std::string>(), HasSubstr("nan"));
}

TEST_P(Mistakes, AutoCatchesZerosLowPrecisionAndOneElementAmongMillions) {
  expect_no_figures(judged("--set mistake=6"), "wrong", "1024 of 1024");
  const Ran coarse = judged("--set mistake=7");
  expect_no_figures(coarse, "wrong", "");
  EXPECT_NEAR(coarse.row()["accuracy"]["bits"], 12, 0.5);
  const Ran one = judged("--set mistake=8 --set n=3000000");
  expect_no_figures(one, "wrong", "1 of 3000000");
  EXPECT_EQ(one.row()["check"]["mismatches"][0]["index"], 2'999'995);
}

TEST_P(Mistakes, ACheckThatZerosWouldPassIsNoPass) {
  const Edits loose{{"\"auto\"", "{ abs = 5 }"}};
  const Ran ran = judged("--set mistake=0,6", loose);
  expect_no_figures(ran, "unchecked", "all zeros would pass; use tolerance = \"auto\"");
  EXPECT_EQ(ran.row(1)["check"]["flaw"], "zeros-pass");
  EXPECT_EQ(ran.row(1)["accuracy"]["bits"], 0);
  const Ran allowed = judged("--set mistake=0,6 --unchecked", loose);
  EXPECT_EQ(allowed.status, 0);
  EXPECT_THAT(allowed.statuses(), ElementsAre("unchecked", "unchecked"));
  EXPECT_GT(allowed.row()["time"]["median"], 0);
  EXPECT_TRUE(allowed.document["tuning"]["rankings"].empty());
  expect_no_figures(judged("--set mistake=9", loose), "wrong", "differ");
}

TEST_P(Mistakes, ACheckThatDoingNothingWouldPassIsNoPass) {
  expect_no_figures(judged("--set mistake=9", {{"expect =", "fill = \"2 * x\"\nexpect ="}}),
                    "unchecked", "does nothing would pass");
}

TEST_P(Mistakes, AnAnswerOfOnlyNanIsNoPass) {
  expect_no_figures(judged("", {{"[0.5, 1.5]", "\"nan\""}}), "unchecked", "only NaN");
}

TEST_P(Mistakes, AKernelIsNotItsOwnReferenceUnderTheSameLaunch) {
  const Ran ran = judged("--set block=64,32", with_reference("mistaken"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.statuses(), ElementsAre("unchecked", "ok"));
  EXPECT_THAT(ran.message(), HasSubstr("its own reference"));
  EXPECT_EQ(ran.document["tuning"]["rankings"][0]["best"]["params"]["block"], 32);
  // Nor does its own error excuse it.
  expect_no_figures(judged("--set mistake=7", with_reference("mistaken", "expect = \"2 * x\"")),
                    "wrong", "");
}

TEST_P(Mistakes, AZeroFlagAndAConstantAnswerAreFine) {
  EXPECT_THAT(judged("", {{"scratch = true", "fill = 0\nexpect = \"0 * x\""}}).statuses(),
              ElementsAre("ok"));
  EXPECT_THAT(judged("--set mistake=6", {{"\"2 * x\"", "0"}}).statuses(), ElementsAre("ok"));
  const Ran flag = judged("--set mistake=9", {{"expect = \"2 * x\"", "fill = 0\nexpect = 0"}});
  EXPECT_THAT(flag.statuses(), ElementsAre("ok"));
  EXPECT_THAT(flag.row()["check"]["scope"].get<std::string>(), HasSubstr("doing nothing passes"));
  expect_no_figures(
      judged("--set mistake=6", {{"\"2 * x\"", "1e-3"}, {"\"auto\"", "{ abs = 0.01 }"}}),
      "unchecked", "zeros");
}

TEST_P(Mistakes, InputsThatCannotChangeAreSaidToBeSo) {
  const Ran ran = judged("", {{"[0.5, 1.5]", "\"i + 1\""}});
  EXPECT_EQ(ran.row()["check"]["input_sets"], 1);
  EXPECT_THAT(ran.row()["check"]["scope"].get<std::string>(), HasSubstr("cannot change"));
}

TEST_P(Mistakes, AReferenceBesideAnExactAnswerGivesItsOwnError) {
  const Ran ran = judged("", with_reference("plain", "expect = \"2.000002 * x\""));
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_NEAR(ran.row()["accuracy"]["reference_bits"], -std::log2(1e-6), 1e-3);
  EXPECT_NEAR(ran.row()["accuracy"]["max_absolute"], 3e-6, 1e-8);
}

TEST_P(Mistakes, RowsWhoseReferenceFollowsAnAxisAreNotRanked) {
  write_doubling(
      box, {{"expect = \"2 * x + y\"", "output = true\nreference_type = \"f64\""},
            {"[axes]", "reference = { kernel = \"exact\", global = \"n\", local = 32 }\n[axes]"}});
  const Ran ran = run("k.toml --set FAULT=0,9");
  EXPECT_THAT(ran.statuses(), ElementsAre("ok", "ok"));
  EXPECT_TRUE(ran.document["tuning"]["rankings"].empty());
  for (const std::size_t i : {0, 1})
    EXPECT_THAT(ran.row(i)["warnings"].dump(), HasSubstr("gives different answers"));
  EXPECT_THAT(ran.err, HasSubstr("not ranked"));
  EXPECT_EQ(run("k.toml --set FAULT=0,8").document["tuning"]["rankings"].size(), 1);
}

TEST_P(Mistakes, SumsInAnotherOrderPassUnderAuto) {
  write_file(box / "sum.cl", R"(
KG_KERNEL serial(u32 n, KG_GLOBAL const float* x, KG_GLOBAL float* y) {
  float sums[WAYS] = {0};
  for (u32 i = 0; i < n; ++i) sums[i % WAYS] += x[i];
  for (u32 way = 1; way < WAYS; ++way) sums[0] += sums[way];
  y[0] = sums[0];
})");
  write_file(box / "sum.toml", R"toml(source = "sum.cl"
kernel = "serial"
global = 1
local = 1
axes = { low = [-1, 0], WAYS = [1, 16] }
arg = [{ name = "n", type = "u32", value = 65536 },
       { name = "x", type = "f32", count = "n", fill = ["low", 1] },
       { name = "y", type = "f32", count = 1, expect = "sum(x)", tolerance = "AUTO" }])toml");
  const Ran ran = run("sum.toml");
  EXPECT_THAT(ran.statuses(), ElementsAre("ok", "ok", "ok", "ok")) << ran.err;
  EXPECT_EQ(ran.document["tuning"]["rankings"].size(), 2) << "each fill is a job";
}

TEST_P(Mistakes, ArgumentsAreHeldAgainstTheTypesBehindTypedefs) {
  const auto refusal = [&](const char* parameters) {
    write_file(box / "k.toml", mistakes_spec);
    write_file(box / "k.cl",
               fmt::format("typedef float real; typedef KG_GLOBAL const double* wide;\n"
                           "typedef struct {{ u64 a, b; }} Pair;\n"
                           "KG_KERNEL mistaken({}, KG_GLOBAL real* y, KG_GLOBAL Pair* memo) {{}}",
                           parameters));
    const Ran ran = run("k.toml");
    return ran.status == 2 ? ran.err : "";
  };
  EXPECT_EQ(refusal("u32 n, KG_GLOBAL const real* x"), "");
  EXPECT_THAT(refusal("real n, KG_GLOBAL real* x"), HasSubstr("'n' is one u32"));
  EXPECT_THAT(refusal("Pair n, KG_GLOBAL real* x"), HasSubstr("'n' is one u32"));
  EXPECT_THAT(refusal("u32 n, wide x"), HasSubstr("'x' is an array of f32"));
  if (!is_cuda()) {
    EXPECT_THAT(refusal("u32 n, read_only image2d_t x"), HasSubstr("image2d_t"));
  }
}

/// State in a variable of the program: `__device__` in CUDA, and `global` in OpenCL C 2.0.
class HiddenState : public Mistakes {
 protected:
  [[nodiscard]] Ran with_state(const std::string& arguments) const {
    if (is_cuda()) return judged(arguments);
    // PoCL 5 refuses 2.0, and has such variables under 3.0, where PoCL 3 does not.
    const std::string& compiler = device().info().compiler;
    const bool needs_3 =
        compiler.find("PoCL") != std::string::npos && compiler.find("PoCL 3") == std::string::npos;
    return judged(
        arguments,
        {{"[axes]", fmt::format("options = [\"-cl-std=CL{}.0\"]\n[axes]", needs_3 ? 3 : 2)}});
  }
};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(HiddenState);
INSTANTIATE_TEST_SUITE_P(, HiddenState, testing::ValuesIn(kernel_devices()), device_label);

TEST_P(HiddenState, DoesNotHideOneWrongLaunch) {
  const Ran ran = with_state("--set mistake=10,11,12");
  expect_no_figures(ran, "wrong", "differ");
  EXPECT_EQ(ran.row(0)["check"]["launches"], 1);
  EXPECT_THAT(ran.message(1), HasSubstr("that was launch 5"));
  EXPECT_THAT(ran.message(2), HasSubstr("that was launch 2"));
}

TEST_P(HiddenState, ThatRemembersAnswersGetsNoFigure) {
  EXPECT_THAT(with_state("--set mistake=13 --set steps=4000").statuses(), ElementsAre("ok"))
      << "no two launches in a row have the same inputs";
  // The row must last long enough for its median to be of inputs that it has seen.
  const Outcome outcome = box.run(fmt::format(
      "kerngauge kernel k.toml -d {} --min-time 100ms --set mistake=14 --set steps=4000 --json -",
      GetParam()));
  const Ran ran{outcome, nlohmann::json::parse(outcome.out)};
  expect_no_figures(ran, "wrong", "skips work that an earlier launch did");
  EXPECT_TRUE(ran.row()["check"]["remembers"]);
}

}  // namespace
}  // namespace kerngauge::test
