// Specs with several steps, references of their own, and axes that are text.
#include "kernel/running.hpp"
#include "kernel/specs.hpp"

namespace kerngauge::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

KERNEL_COMMAND_ON(kernel_devices(), Jobs);

const std::string both_passes = R"([
  { kernel = "sum_parts", global = "parts", local = 8, args = ["n", "parts", "x", "sums"] },
  { kernel = "sum_all", global = 1, local = 1, args = ["parts", "sums", "total"] },
])";

const std::string two_pass_spec = "source = \"jobs.cl\"\nstep = " + both_passes + R"(
arg = [
  { name = "n", type = "u32" },
  { name = "parts", type = "u32" },
  { name = "x", type = "u32", count = "n", fill = [0, 1000] },
  { name = "sums", type = "u32", count = "parts", scratch = true },
  { name = "total", type = "u32", count = 1, expect = 'sum(x)' },
]
#reference
axes = { n = [1000], parts = [8], FAULT = [0] }
)";

std::string two_passes_against(const std::string& reference) {
  return edited(two_pass_spec, {{"expect = 'sum(x)'", "output = true"},
                                {"#reference", "reference = " + reference}});
}

const std::string reverse_spec = R"(source = "jobs.cl"
kernel = "reverse"
global = "n"
local = 8
reference = { python = "ref.py:answer" }
arg = [
  { name = "n", type = "u32" },
  { name = "x", type = "f32", count = "n", fill = [-1, 1] },
  { name = "y", type = "f32", count = [4, "n / 4"], output = true },
]
axes = { n = [64], FAULT = [0] }
)";

TEST_P(Jobs, StepsAreCheckedTogetherAndTimedAloneToo) {
  const Ran ran = run_spec(two_pass_spec, "--set FAULT=0,1,2");
  ASSERT_THAT(ran.statuses(), ElementsAre("ok", "wrong", "wrong")) << ran.err;
  EXPECT_EQ(ran.row()["benchmark"], "kernel/jobs");
  const nlohmann::json& steps = ran.row()["time"]["steps"];
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0]["kernel"], "sum_parts");
  EXPECT_EQ(steps[1]["kernel"], "sum_all");
  EXPECT_THAT(ran.err, HasSubstr("each step alone: sum_parts "));
  EXPECT_EQ(run("k.toml --set parts=8,16").document["tuning"]["rankings"].size(), 1)
      << "how the job is split makes no other job";
}

TEST_P(Jobs, TheirIntensityGoesByTheirBytesOrElseByTheirArrays) {
  for (const auto& [work, intensity] :
       {std::pair{"ops = 8008, bytes = 1001", 8}, {"ops = 8008", 2}}) {
    const Ran ran =
        run_spec(edited(two_pass_spec, {{"#reference", fmt::format("work = {{ {} }}", work)}}));
    EXPECT_EQ(ran.row()["rate"]["intensity"], intensity);
  }
}

TEST_P(Jobs, AReferenceMayHaveItsOwnFileAndArguments) {
  write_file(box / "plain.txt",
             "KG_KERNEL sum_all(KG_GLOBAL u32* to, KG_GLOBAL u32* x, u32 n) { for (*to = 0; n > "
             "0;) *to += x[--n]; }");
  const Ran ran = run_spec(
      two_passes_against(
          R"({ source = "plain.txt", dialect = "shared", kernel = "sum_all", global = 1, local = 1, args = ["total", "x", "n"] })"),
      "--set FAULT=0,2");
  ASSERT_THAT(ran.statuses(), ElementsAre("ok", "wrong")) << ran.err;
  EXPECT_THAT(ran.row()["warnings"], testing::Not(Contains(HasSubstr("launches sum_all too"))));
}

TEST_P(Jobs, AReferenceThatSharesTheirCodeIsNoProof) {
  const Ran same = run_spec(two_passes_against(both_passes));
  EXPECT_EQ(same.row()["status"], "unchecked");
  EXPECT_EQ(same.row()["check"]["flaw"], "own-reference");
  const std::string apart =
      edited(both_passes, {{"\"sums\"", "\"room\""}, {"\"sums\"", "\"room\""}});
  EXPECT_EQ(
      run_spec(edited(two_passes_against(apart),
                      {{"arg = [",
                        R"(arg = [{ name = "room", type = "u32", count = 8, scratch = true },)"}}))
          .row()["check"]["flaw"],
      "own-reference");
  const Ran part = run_spec(two_passes_against(
      R"({ kernel = "sum_all", global = 1, local = 1, args = ["n", "x", "total"] })"));
  EXPECT_THAT(part.row()["warnings"], Contains(HasSubstr("the reference launches sum_all too")));
}

TEST_P(Jobs, AStepThatDoesNotFitIsRefusedWithItsLine) {
  for (const auto& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {R"("sums", "total")", R"("sum", "total")", "k.toml:4: no [[arg]] is named 'sum'"},
           {R"("sums", "total")", R"("sums", "sums")",
            "k.toml:11: 'total' is an output, and no 'args'"},
           {R"("parts", "x")", R"("x")",
            "k.toml:3: sum_parts takes 4 arguments, and the spec gives it 3"},
           {R"("n", "parts", "x")", R"("x", "parts", "n")",
            "k.toml:9: 'x' is an array of u32, and argument 1"},
           {"#reference", "global = 1", "k.toml:13: 'global' does not go with 'step'"}})
    expect_refusal(run_spec(edited(two_pass_spec, {{from, to}})), words);
}

TEST_P(Jobs, APythonReferenceFollowsSizesAndInputs) {
  if (!has_numpy(box)) GTEST_SKIP() << "it needs NumPy";
  write_file(box / "turning.py", "def turned(x): return x[::-1]\n");
  write_file(box / "ref.py", R"py(
def answer(x, n, truth, factor, unused=1):
    from turning import turned
    print("noise")
    assert n == x.size and n**20 > 2**64 and truth is False and factor == 1.5
    return {"y": turned(x)}
)py");
  const Ran ran =
      run_spec(edited(reverse_spec, {{"FAULT", R"(truth = "false", factor = "1.5f", FAULT)"}}),
               "--set n=64,96 --set FAULT=0,1");
  ASSERT_THAT(ran.statuses(), ElementsAre("ok", "wrong", "ok", "wrong")) << ran.err;
  EXPECT_EQ(ran.row()["check"]["reference"], "ref.py:answer");
  EXPECT_GT(ran.row()["check"]["input_sets"], 1);
  EXPECT_THAT(ran.row(1)["check"]["mismatches"][0]["at"], ElementsAre(0, 0));
  expect_refusal(run("k.toml --csv turning.py"), "turning.py");
  write_file(box / "turning.py", "def turned(x): return x[::-1] + 0\n");
  EXPECT_NE(run("k.toml").document["tuning"]["fingerprint"], ran.document["tuning"]["fingerprint"]);
}

TEST_P(Jobs, APythonReferenceThatFailsIsNamedWithItsLine) {
  if (!has_numpy(box)) GTEST_SKIP() << "it needs NumPy";
  for (const auto& [code, words] : std::vector<std::pair<std::string, std::string>>{
           {"def answer(x):\n  return 1 / 0", "ref.py:2: ZeroDivisionError"},
           {"\ndef answer(x):\n  return x[1:]",
            "ref.py:2: its answer for y has the shape (63,), and y has (4, 16)"},
           {"def answer(x):\n  return x.reshape(16, 4)",
            "ref.py:1: its answer for y has the shape (16, 4)"},
           {"def answer(x):\n  pass", "ref.py:1: its answer for y is a NoneType"},
           {"def answer(x):\n  return {'z': x}", "ref.py:1: its dict has no 'y'"},
           {"def answer(xs):\n  return xs", "ref.py:1: it takes 'xs', and the spec has no input"},
           {"\n\ndef answer(x)\n  return x", "ref.py:3: SyntaxError"},
           {"def other(x):\n  return x", "ref.py has no function answer"},
           {"import os\ndef answer(x):\n  os._exit(0)", "Python ended before"}}) {
    write_file(box / "ref.py", code);
    expect_refusal(run_spec(reverse_spec), "k.toml:5: " + words);
  }
  write_file(box / "ref.py", "import signal\nsignal.pause()");
  expect_refusal(run("k.toml --timeout 10ms"), "k.toml:5: the file had not loaded after 0.1 s");
}

TEST_P(Jobs, AnOutputInAnyOrderIsAMultiset) {
  const Edits in_any_order{{"output = true", "output = true, order = \"any\""}};
  const std::string by_kernel =
      edited(reverse_spec,
             {{R"(python = "ref.py:answer")", R"(kernel = "keep", global = "n", local = 8)"}});
  EXPECT_THAT(run_spec(by_kernel).statuses(), ElementsAre("wrong"));
  EXPECT_THAT(run_spec(edited(by_kernel, in_any_order), "--set FAULT=0,1").statuses(),
              ElementsAre("ok", "wrong"));
  const std::string by_formula = edited(
      reverse_spec, {in_any_order[0], {"reference", "#"}, {"output = true", "expect = \"x\""}});
  EXPECT_THAT(run_spec(by_formula, "--set FAULT=0,1").statuses(), ElementsAre("ok", "wrong"));
  const Ran idle = run_spec(edited(by_formula, {{"expect", "fill = \"x[n - 1 - i]\", expect"}}));
  EXPECT_EQ(idle.row()["check"]["flaw"], "idling-passes");
}

TEST_P(Jobs, AnAxisMayBeAKernelOrAnOption) {
  const Ran ran = run_spec(
      edited(reverse_spec,
             {{"reference = {", "options = [\"{option}\"] #"},
              {"\"reverse\"", "\"{variant}\""},
              {"output = true", "expect = \"x[n - 1 - i]\""},
              {"FAULT = [0]", R"(variant = ["reverse", "keep"], option = ["", "-DFAULT=1"])"}}));
  ASSERT_THAT(ran.statuses(), ElementsAre("ok", "wrong", "wrong", "wrong")) << ran.err;
  EXPECT_THAT(ran.row()["warnings"], testing::Not(Contains(HasSubstr("nothing uses"))));
  EXPECT_EQ(ran.row(2)["benchmark"], "kernel/jobs");
  expect_refusal(run("k.toml --set variant=absent"), "k.toml:2: jobs.cl has no kernel 'absent'");
}

TEST_P(Jobs, AnAxisMayBeATypeOrAFileAndEachIsAJob) {
  write_file(box / "a.npy", npy("<i8", "(2, 2)", std::vector<std::int64_t>{1, 2, 3, -4}));
  write_file(box / "b.npy", npy("<f8", "(3,)", std::vector<double>{5, 6, 7}));
  const Ran ran = run_spec(R"(source = "jobs.cl"
kernel = "twice"
global = "n"
local = 8
macros = ["element"]
arg = [
  { name = "n", type = "u32", value = "x.size" },
  { name = "x", type = "{element}", file = "{DATA}.npy" },
  { name = "y", type = "{element}", count = "n", expect = "2 * x" },
]
axes = { element = ["float", "short"], DATA = ["a", "b"] })");
  ASSERT_THAT(ran.statuses(), ElementsAre("ok", "ok", "ok", "ok")) << ran.err;
  EXPECT_EQ(ran.row(0)["check"]["checked"], 4);
  EXPECT_EQ(ran.row(1)["check"]["checked"], 3);
  EXPECT_EQ(ran.document["tuning"]["rankings"].size(), 4);
  expect_refusal(run("k.toml --csv b.npy"), "b.npy");
  write_file(box / "b.npy", npy("<f8", "(3,)", std::vector<double>{5, 6, 8}));
  EXPECT_NE(run("k.toml").document["tuning"]["fingerprint"], ran.document["tuning"]["fingerprint"]);
}

}  // namespace
}  // namespace kerngauge::test
