// What only CUDA has: nvcc, compiled code and variables. `kerngauge compile` needs no GPU.
#include "kernel/running.hpp"
#include "kernel/specs.hpp"

namespace kerngauge::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

const Edits with_host_code{{"local = 32", "local = 32\noptions = [\"-DHOST\"]"}};
const std::string nvcc = "\"${KERNGAUGE_NVCC:-nvcc}\"";

class OwnCuda : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("KERNGAUGE_NVRTC") == nullptr || std::getenv("KERNGAUGE_NVCC") == nullptr ||
        !std::filesystem::exists(examples) || sanitized)
      GTEST_SKIP() << "it needs NVRTC, nvcc and the examples, and no sanitizer";
  }

  [[nodiscard]] Outcome compile(const std::string& arguments = "k.toml") const {
    return box.run("kerngauge compile --arch sm_90 " + arguments);
  }
  void expect_compiles(const std::string& arguments = "k.toml") const {
    const Outcome outcome = compile(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
  void expect_misfit(const std::string& words) const {
    const Outcome outcome = compile();
    EXPECT_EQ(outcome.status, 2) << outcome.out;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }

  Sandbox box;
};

TEST_F(OwnCuda, TheExamplesAndTheToolkitsHeadersCompileWithTheirSignatures) {
  for (const char* name : {"saxpy", "sum", "transpose", "scan", "fir", "rmsnorm", "halve"})
    expect_compiles(fmt::format("'{}/{}-cu.toml'", examples.string(), name));
  expect_compiles(fmt::format("'{}/matmul-cu.toml' --set x=8 --set y=8 --set tx=2 --set ty=2",
                              examples.string()));
  write_doubling(box);
  expect_compiles();
  write_file(
      box / "k.cu",
      "#include <cuda_runtime.h>\n#include <cuda_fp16.h>\n#include <cmath>\n#include <stdint.h>\n"
      "namespace a { __global__ void doubling(__half n, half2* x, float* y) { y[0] = "
      "std::sqrt(FLT_MAX); } }");
  const Edits edits{{"k.cl", "k.cu"}, {"\"doubling\"", "\"a::doubling\"\ncompiler = \"nvrtc\""}};
  write_doubling(box, edits);
  expect_misfit("is __half, of 2 bytes");
  write_doubling(box, {edits[0], edits[1], {"\"u32\"", "\"f16\""}});
  expect_compiles();
}

TEST_F(OwnCuda, ArgumentsAreHeldAgainstTheTypesBehindTypedefs) {
  const auto write = [&](const char* parameters, Edits edits = {}) {
    edits.emplace_back("k.cl", "k.cu");
    write_doubling(box, edits);
    write_file(box / "k.cu", fmt::format("#include <cuda_bf16.h>\ntypedef double real; template "
                                         "<int, int> struct View {{ float* p; }};\n"
                                         "extern \"C\" __global__ void doubling({}) {{}}",
                                         parameters));
  };
  for (const char* parameters : {"int n, const float4* __restrict__ x, View<1, 2> y",
                                 "int n, const float (*x)[10], void* y"}) {
    write(parameters);
    expect_compiles();
  }
  write("real* n, float* x, float* y",
        {{"name = \"n\"\ntype = \"u32\"", "name = \"none\"\ntype = \"u64\"\nvalue = 0"}});
  expect_compiles();
  for (const auto& [parameters, words] :
       {std::pair{"int n, const real* x, float* y", "argument 2 of doubling is double const*"},
        {"int n, View<1, 2> x, size_t y", "argument 3 of doubling is unsigned long, of 8 bytes"},
        {"int n, __nv_bfloat16* x, float* y", "argument 2 of doubling is __nv_bfloat16*"},
        {"real n, float* x, float* y", "argument 1 of doubling is double, of 8 bytes"}}) {
    write(parameters);
    expect_misfit(words);
  }
}

TEST_F(OwnCuda, NvccTakesWhatNvrtcCannot) {
  write_look_up(box);
  EXPECT_THAT(compile().out, ContainsRegex("\n +[1-9][0-9]* +0 +0 +0 +0  NVRTC 1"));
  write_look_up(box, with_host_code);
  EXPECT_THAT(compile().out, ContainsRegex("\n +[1-9][0-9]* +0 +0 +0 +0  nvcc 1"));
  const Outcome without = box.run("KERNGAUGE_NVCC=./absent kerngauge compile --arch sm_90 k.toml");
  EXPECT_EQ(without.status, 1);
  EXPECT_THAT(without.out, HasSubstr("needs nvcc: install"));
  write_look_up(box, {with_host_code[0], {"global", "compiler = \"nvrtc\"\nglobal"}});
  EXPECT_EQ(compile().status, 1);
}

TEST_F(OwnCuda, NvccCompilesOnceUntilAFileThatItReadChanges) {
  write_look_up(
      box, {{"local = 32", "local = 32\ncompiler = \"nvcc\"\noptions = [\"-include extra.h\"]"}});
  write_file(box / "extra.h", "");
  write_file(box / "counting",
             fmt::format("#!/bin/sh\n[ \"$1\" = --version ] || echo >> count\nexec '{}' \"$@\"",
                         std::getenv("KERNGAUGE_NVCC")));
  const std::string command =
      "chmod +x counting; KERNGAUGE_CACHE=cache KERNGAUGE_NVCC=./counting kerngauge compile --arch "
      "sm_90 k.toml";
  ASSERT_EQ(box.run(command).status, 0);
  ASSERT_EQ(box.run(command).status, 0);
  EXPECT_EQ(read_file(box / "count"), "\n");
  write_file(box / "extra.h", "#error changed");
  EXPECT_THAT(box.run(command).out, HasSubstr("#error changed"));
}

TEST_F(OwnCuda, AnOverloadedKernelIsChosenByItsSymbol) {
  write_doubling(box, {{"k.cl", "k.cu"}});
  write_file(box / "k.cu",
             "__global__ void doubling(int, float*, float*) {} __global__ void doubling() {}");
  EXPECT_THAT(compile().out, HasSubstr("_Z8doublingiPfS_"));
  write_file(box / "k.toml", edited(read_file(box / "k.toml"), {{"doubling", "_Z8doublingiPfS_"}}));
  expect_compiles();
}

TEST_F(OwnCuda, OnlyTheFirstErrorsAreShown) {
  write_look_up(box);
  std::string broken = "__global__ void look_up() {\n";
  for (int i = 0; i < 90; ++i) broken += fmt::format("absent_{}();\n", i);
  write_file(box / "k.cu", broken + "}");
  const Outcome outcome = compile();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("k.cu.2.*absent_0"));
  EXPECT_LT(std::ranges::count(outcome.out, '\n'), 20);
}

TEST_F(OwnCuda, SpillsAndSharedMemoryAreCounted) {
  write_file(box / "k.toml", R"(source = "k.cuh"
kernel = "f"
global = 32
local = 32
shared = 100
options = ["-maxrregcount={most}"]
arg = [{ name = "x", type = "f32", count = 64, output = true }]
axes = { most = [255, 24] })");
  write_file(box / "k.cuh", R"(__global__ void f(volatile float* x) {
  __shared__ volatile float s[10];
  float all[64];
  for (int i = 0; i < 64; ++i) all[i] = x[i];
  for (int i = 0; i < 64; ++i) x[i] = all[63 - i] + s[threadIdx.x];
})");
  const std::string table = compile().out;
  EXPECT_THAT(table, ContainsRegex("\n +[6-9][0-9] +0 +0 +40 +100 [^\n]*most=255"));
  EXPECT_THAT(table, ContainsRegex("\n +24 +[1-9][0-9]+ +[1-9][0-9]+ +40 +100 [^\n]*most=24"));
  write_file(box / "k.toml", edited(read_file(box / "k.toml"), {{"100", "1000000"}}));
  EXPECT_THAT(compile().out, HasSubstr("too large"));
}

TEST_F(OwnCuda, ASymbolMustFitItsVariable) {
  for (const auto& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"count = 8", "count = 17",
            "k.toml:8: 'table' is an array of f32 in 68 bytes, and the variable filter::table is "
            "one of 64"},
           {"\"f32\", count = 8", "\"f64\", count = 8", "k.toml:8: 'table' is an array of f64"},
           {"\"f32\", value = 4", "\"i32\", value = 4",
            "k.toml:9: 'scale' is one i32, and the variable scale is a float"},
           {"\"launches\"", "\"lunches\"",
            "k.toml:10: k.cu has no __constant__ or __device__ variable lunches"}}) {
    write_look_up(box, {{from, to}});
    expect_misfit(words);
  }
}

TEST_F(OwnCuda, AConstantThatNothingFillsGetsAWarning) {
  write_look_up(box);
  EXPECT_THAT(compile().out, testing::Not(HasSubstr("constant")));
  write_look_up(box, {{"{ name = \"table\"", "#"}});
  EXPECT_THAT(compile().out, HasSubstr("reads the constant filter::table, which nothing fills"));
}

std::vector<std::string> cuda_devices() {
  std::vector<std::string> ids = kernel_devices();
  std::erase_if(ids, [](const std::string& id) { return !id.starts_with("cuda"); });
  return ids;
}

KERNEL_COMMAND_ON(cuda_devices(), OnCuda);

TEST_P(OnCuda, VariablesAreFilledBeforeEachLaunchAndCheckedAfterIt) {
  write_look_up(box);
  EXPECT_THAT(run("k.toml").statuses(), ElementsAre("ok"));
  write_look_up(box, {{", expect = 8", ""}});
  EXPECT_THAT(run("k.toml").message(), HasSubstr("written into the input counter"));
  write_look_up(box, {{"{ name = \"scale\"", "#"}});
  const Ran blank = run("k.toml");
  EXPECT_THAT(blank.statuses(), ElementsAre("wrong"));
  EXPECT_THAT(blank.row()["warnings"], Contains(HasSubstr("reads the constant scale")));
}

TEST_P(OnCuda, HostCodePtxAndCubinsRunAndNameTheirCompiler) {
  if (box.run(nvcc + " --version").status != 0) GTEST_SKIP() << "it needs nvcc";
  write_look_up(box, with_host_code);
  const Ran whole = run("k.toml");
  ASSERT_THAT(whole.statuses(), ElementsAre("ok")) << whole.err;
  EXPECT_THAT(whole.row()["notes"], Contains(HasSubstr("compiled by nvcc")));
  write_file(box / "all.cu",
             "#include \"k.cu\"\ntemplate __global__ void look_up(int, const float*, float*);");
  for (const std::string suffix : {"ptx", "cubin"}) {
    ASSERT_EQ(box.run(fmt::format("{} -arch=native -{} all.cu", nvcc, suffix)).status, 0);
    write_look_up(box, {{"k.cu", "all." + suffix},
                        {"\"table\", symbol = true", "\"table\", symbol = \"filter::table\""}});
    const Ran ran = run("k.toml");
    EXPECT_THAT(ran.statuses(), ElementsAre("ok")) << ran.err;
    write_look_up(box, {{"k.cu", "all." + suffix}, {"\"i32\"", "\"i64\""}});
    expect_refusal(run("k.toml"), "'n' is one i64");
  }
}

TEST_P(OnCuda, AStructMayPointToArrays) {
  write_look_up(box);
  const Ran ran = run_spec(R"(source = "k.cu"
kernel = "copy_view"
global = 32
local = 32
arg = [
  { name = "from", fields = [{ type = "i32", value = 20 }, { array = "x" }] },
  { name = "to", fields = [{ type = "i32", value = 20 }, { array = "y" }] },
  { name = "x", type = "f32", count = 20, fill = [0, 1] },
  { name = "y", type = "f32", count = 20, expect = "x" },
])");
  EXPECT_THAT(ran.statuses(), ElementsAre("ok")) << ran.err;
}

TEST_P(OnCuda, ATextureReferenceOfOldStillWorks) {
  write_look_up(box);
  const std::string spec = R"(source = "k.cu"
kernel = "shift"
global = [8, 4]
local = [8, 4]
options = ["-DOLD_TEXTURE"]
arg = [
  { name = "picture", symbol = true, type = "u8", image = [8, 4], scaled = true, address = "border", fill = [1, 255] },
  { name = "y", type = "f32", count = 32, expect = "i % 8 == 7 ? 0 : picture[min(i + 1, 31)] / 255", tolerance = { ulp = 2 } },
])";
  EXPECT_THAT(run_spec(spec).statuses(), ElementsAre("ok"));
  EXPECT_THAT(run_spec(edited(spec, {{"border", "clamp"}})).statuses(), ElementsAre("wrong"));
}

TEST_P(OnCuda, TheExamplesOfConstantsAndShortFloatsAreRight) {
  if (!has_numpy(box) || !std::filesystem::exists(examples))
    GTEST_SKIP() << "it needs NumPy and the examples";
  const Ran fir =
      run(fmt::format("'{}/fir-cu.toml' --set n=4096 --set block=128", examples.string()));
  ASSERT_THAT(fir.statuses(), ElementsAre("ok", "ok")) << fir.err;
  EXPECT_NEAR(fir.row(1)["rate"]["intensity"].get<double>(), 16, 1e-9);
  EXPECT_THAT(run(fmt::format("'{}/rmsnorm-cu.toml' --set n=64 --set warps=2", examples.string()))
                  .statuses(),
              ElementsAre("ok", "ok"));
}

}  // namespace
}  // namespace kerngauge::test
