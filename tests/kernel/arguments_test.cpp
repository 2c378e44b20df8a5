// Structs, complex numbers, short floats and images as arguments.
#include "kernel/running.hpp"
#include "kernel/specs.hpp"

namespace kerngauge::test {
namespace {

using testing::ElementsAre;

KERNEL_COMMAND_ON(kernel_devices(), Arguments);

const std::string weigh_spec = R"(source = "jobs.cl"
kernel = "weigh"
global = "s.n"
local = 8
[[arg]]
name = "s"
fields = [
  { type = "bool", value = true },
  { name = "n", type = "u64", value = 24 },
  { name = "line", fields = [{ name = "shift", type = "i16", value = -3 }, { name = "w", type = "f32", value = [2, 4] }] },
  { type = "u8", value = 9 },
]
[[arg]]
name = "x"
type = "f32"
count = "s.n"
fill = [1, 2]
[[arg]]
name = "y"
type = "f32"
count = "s.n"
tolerance = { ulp = 2 }
expect = "(i % 2 ? s.line.w.1 : s.line.w.0) * x + s.line.shift + 9"
)";

TEST_P(Arguments, AStructHasThePaddingOfC) {
  EXPECT_THAT(run_spec(weigh_spec).statuses(), ElementsAre("ok"));
  EXPECT_THAT(run_spec(edited(weigh_spec, {{"value = 9", "value = 8"}})).statuses(),
              ElementsAre("wrong"));
  expect_refusal(run_spec(edited(weigh_spec, {{"\"u64\"", "\"u32\""}})),
                 "k.toml:5: 's' is a struct of 24 bytes, and argument 1 of weigh is");
}

TEST_P(Arguments, AStructsFloatsMustLieWhereTheSourceHasThem) {
  expect_refusal(run_spec(edited(weigh_spec, {{"\"f32\", value = [2", "\"i32\", value = [2"}})),
                 "k.toml:5: the source's struct has f32 at byte 20, and 's' does not");
  expect_refusal(run_spec(edited(weigh_spec, {{"\"u64\"", "\"f64\""}})),
                 "k.toml:5: 's' has f64 at byte 8");
  const std::string in_doubt = "#if 0\ntypedef int real;\n#else\ntypedef float real;\n#endif\n";
  write_file(box / "other.cl", in_doubt + edited(std::string(embedded::kernel_jobs.text),
                                                 {{"float weights", "real weights"}}));
  EXPECT_THAT(run_spec(edited(weigh_spec, {{"jobs.cl", "other.cl"}})).statuses(),
              ElementsAre("ok"));
}

TEST_P(Arguments, PythonGetsStructsComplexNumbersAndBools) {
  if (!has_numpy(box)) GTEST_SKIP() << "it needs NumPy";
  write_file(box / "ref.py",
             "def weigh(s, x): return x * (s.line.w * 12) + s.line.shift + 9\n"
             "def turn(by, z): return by * z.astype(complex), z.real > 0\n"
             "def too_true(by, z): return by * z, 2 * (z.real > 0)\n");
  EXPECT_THAT(
      run_spec(edited(weigh_spec, {{"expect", "output = true #"},
                                   {"local", "reference.python = \"ref.py:weigh\"\nlocal"}}))
          .statuses(),
      ElementsAre("ok"));
  const std::string spec = R"(source = "jobs.cl"
kernel = "turn"
global = 16
local = 8
reference.python = "ref.py:turn"
arg = [
  { name = "by", type = "c64", value = [0.5, -2] },
  { name = "z", type = "c64", count = 16, fill = [-1, 1] },
  { name = "w", type = "c64", count = 16, output = true, tolerance = "auto" },
  { name = "is_right", type = "bool", count = 16, output = true },
])";
  const Ran ran = run_spec(spec);
  ASSERT_THAT(ran.statuses(), ElementsAre("ok")) << ran.err;
  EXPECT_EQ(ran.row()["check"]["checked"], 48);
  expect_refusal(run_spec(edited(spec, {{":turn", ":too_true"}})), "which bool does not hold");
}

TEST_P(Arguments, Bf16ComesFromAFileAsItsBitsOrAsFloats) {
  write_file(box / "x.npy", npy("<V2", "(2,)", std::vector<std::uint16_t>{0x3f80, 0xc040}));
  write_file(box / "y.npy", npy("<f4", "(2,)", std::vector<float>{-1, 3}));
  const std::string spec = R"(source = "jobs.cl"
kernel = "negate_bf16"
global = 2
local = 1
arg = [{ name = "x", type = "bf16", file = "x.npy" }, { name = "y", type = "bf16", expect_file = "y.npy" }])";
  EXPECT_THAT(run_spec(spec).statuses(), ElementsAre("ok"));
  EXPECT_THAT(run_spec(edited(spec, {{"y.npy", "x.npy"}, {"x.npy", "y.npy"}})).statuses(),
              ElementsAre("ok"));
  EXPECT_THAT(run_spec(edited(spec, {{"y.npy", "x.npy"}})).statuses(), ElementsAre("wrong"));
}

TEST_P(Arguments, ImagesAreReadAndWrittenAsTheSpecSays) {
  if (!has_numpy(box) || !std::filesystem::exists(examples))
    GTEST_SKIP() << "it needs NumPy and the examples";
  std::filesystem::copy(examples, box / ".");
  const std::string spec = read_file(examples / (is_cuda() ? "halve-cu.toml" : "halve-cl.toml"));
  const auto run_edited = [&](const Edits& edits) {
    return run_spec(edited(spec, edits), "--set n=32 --set width=8");
  };
  EXPECT_THAT(run_edited({}).statuses(), ElementsAre("ok"));
  EXPECT_THAT(run_edited({{"\"linear\"", "\"nearest\""}}).statuses(), ElementsAre("wrong"));
  expect_refusal(run_edited({{"image = [\"n\", \"n\"]\nchannels = 4", "count = \"4 * n * n\""}}),
                 "k.toml:20: 'smaller' is an array of f32, and argument 2");
  if (is_cuda()) return;  // CUDA's textures are all one type.
  expect_refusal(run_edited({{"[\"2 * n\", \"2 * n\"]", "\"4 * n * n\""}}),
                 "k.toml:12: 'picture' is an input image1d_t of f32, and argument 1");
}

TEST_P(Arguments, EachImageIsReadWithItsOwnSettings) {
  write_file(box / "k.cl",
             "kernel void f(read_only image1d_t p, read_only image1d_t q, sampler_t of_p, "
             "sampler_t of_q, global float* y) { y[0] = read_imagef(p, of_p, -1.0f).x; y[1] = "
             "read_imagef(q, of_q, -1.0f).x; }");
  write_file(box / "k.cu",
             "__global__ void f(cudaTextureObject_t p, cudaTextureObject_t q, float* y) { y[0] = "
             "tex1D<float>(p, -1); y[1] = tex1D<float>(q, -1); }");
  const Ran ran = run_spec(fmt::format("source = \"k.{}\"", is_cuda() ? "cu" : "cl") + R"(
kernel = "f"
global = 1
local = 1
arg = [
  { name = "p", type = "f32", image = 4, channels = 4, fill = [1, 2] },
  { name = "q", type = "f32", image = 4, channels = 4, address = "border", fill = [1, 2] },
  { name = "y", type = "f32", count = 2, expect = "i == 0 ? p[0] : 0" },
])");
  EXPECT_THAT(ran.statuses(), ElementsAre("ok")) << ran.err;
}

TEST_P(Arguments, AnImageMayLieInABuffer) {
  write_file(box / "k.cl",
             "kernel void f(read_only image1d_buffer_t x, global uint* y) { y[get_global_id(0)] = "
             "read_imageui(x, (int)get_global_id(0)).z; }");
  write_file(box / "k.cu",
             "__global__ void f(cudaTextureObject_t x, unsigned* y) { y[threadIdx.x] = "
             "tex1Dfetch<uchar4>(x, threadIdx.x).z; }");
  const Ran ran = run_spec(fmt::format("source = \"k.{}\"", is_cuda() ? "cu" : "cl") + R"(
kernel = "f"
global = 32
local = 32
arg = [
  { name = "x", type = "u8", image = 32, channels = 4, buffer = true, fill = [0, 255] },
  { name = "y", type = "u32", count = 32, expect = "x[4 * i + 2]" },
])");
  EXPECT_THAT(ran.statuses(), ElementsAre("ok")) << ran.err;
}

}  // namespace
}  // namespace kerngauge::test
