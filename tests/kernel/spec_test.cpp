// Reading specs and .npy files, working out their formulas, and judging and ranking results.
#include <rapidcheck.h>

#include <sstream>

#include "device/cuda/cuda.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/cuda/ptx.hpp"
#include "kernel/specs.hpp"
#include "results/ranking.hpp"
#include "run/space.hpp"
#include "suites/kernel/agreement.hpp"
#include "suites/kernel/contents.hpp"
#include "suites/kernel/npy.hpp"
#include "suites/kernel/signature.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

using namespace suites::kernel;

Element type_named(std::string_view name) {
  return *std::ranges::find(elements, name, &Element::name);
}

/// All that comes before a device is opened, and the arrays of the first configuration.
Contents first_contents(const std::filesystem::path& path) {
  const Spec spec = read_spec(path);
  const run::Space space(spec, {});
  return contents_of(spec, Configurer(spec).configure(space.row_at(space.points()[0], {}).params),
                     1);
}

TEST(Specs, AFaultIsNamedWithItsFileAndLine) {
  const Sandbox box;
  write_file(box / "short.npy", npy("<f4", "(100,)", std::vector<float>(99)));
  write_file(box / "few.npy", npy("<f4", "(99,)", std::vector<float>(99)));
  write_file(box / "f.npy", npy("<f4", "(10, 10)", std::vector<float>(100), "True"));
  std::string deep;
  std::string wide = "block = [32]";
  for (int i = 0; i < 5000; ++i) deep += "a.";
  for (int i = 0; i < 21; ++i) wide += fmt::format("\nA{} = [0, 1]", i);
  const std::string fill = "fill = [-1.0, 1.0]";
  for (const auto& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"global", "globle", "k.toml:3: there is no key 'globle'"},
           {"\"12 * n\"", "\"12 * * n\"", "k.toml:6: in '12 * * n'"},
           {"\"12 * n\"", "\"12 * m\"", "k.toml:6: in '12 * m': 'm' is no axis"},
           {"\"12 * n\"", "\"1,5 * n\"", "a fraction is written 0.5"},
           {"[axes]", "where = \"n = 100\"\n[axes]", "k.toml:8: in 'n = 100': write =="},
           {"[axes]", "where = \"n<1&&n>2\"\n[axes]", "k.toml:8: no configuration passes"},
           {"count = \"n\"", "count = \"n / 3\"", "k.toml:19: count is 33.3"},
           {"\"doubling\"", "\"dubling\"", "k.toml:2: "},
           {"2 * x + y", "i * 2^53 % 7", "use .npy files"},
           {"k.cl", "absent.cl", "k.toml:1: cannot read"},
           {"\"u32\"", "\"uint\"", "k.toml:14: the type must be"},
           {"\"u32\"", "\"i8\"\nvalue = 5", "k.toml:12: 'n' is an axis"},
           {fill, "", "k.toml:16: 'x' needs one of"},
           {fill, "file = \"short.npy\"", "k.toml:20: cannot read"},
           {fill, "file = \"few.npy\"", "has 99 values, and x has 100"},
           {fill, "file = \"f.npy\"", "Fortran order"},
           {"2 * x + y", "x[i + 1]",
            "k.toml:26: in 'x[i + 1]': x has 100 elements, and none at 100"},
           {"\"f32\"\ncount = \"n\"\n" + fill, "\"u64\"\ncount = \"n\"\nfill = [0, \"2^64\"]",
            "use .npy files or a reference kernel"},
           {"block = [32]", wide, "over 1000000 configurations"},
           {"[axes]", deep + "a = 1", "k.toml:8: a key is nested"},
           {"[axes]", "a = " + std::string(5000, '['), "k.toml:8:"},
           {"[axes]", std::string(300'000, '\n'), "is over 262144 bytes"}}) {
    write_doubling(box, {{from, to}});
    EXPECT_THAT([&] { first_contents(box / "k.toml"); }, throws<InvalidArgument>(words));
  }
}

TEST(Specs, OneSavedOnWindowsIsTheSame) {
  const Sandbox box;
  write_doubling(box);
  const std::string fingerprint = read_spec(box / "k.toml").fingerprint;
  ASSERT_EQ(box.run("sed -i -e 's/$/\\r/' -e '1s/^/\\xef\\xbb\\xbf/' k.toml k.cl").status, 0);
  EXPECT_EQ(read_spec(box / "k.toml").fingerprint, fingerprint);
  write_doubling(box, {{"source = \"k.cl\"", "Source = '.\\k.cl'"}, {"\"f32\"", "\"F32\""}});
  EXPECT_EQ(first_contents(box / "k.toml").filled.at(1)->type.name, "f32");
}

TEST(Specs, AnIncludeThatAMacroNamesIsNotTrusted) {
  const Sandbox box;
  write_doubling(box);
  EXPECT_TRUE(read_spec(box / "k.toml").source->is_traced);
  write_file(box / "my headers/factor.h", "# include ANOTHER\n");
  EXPECT_FALSE(read_spec(box / "k.toml").source->is_traced);
}

TEST(Specs, OfTheFirstFormatOpen) {
  if (!std::filesystem::exists(examples)) GTEST_SKIP() << "the sample is not here";
  const Contents contents = first_contents(SOURCE_DIR "/tests/kernel/format_1.toml");
  EXPECT_EQ((*contents.expected.at(2))[3], 2 * (*contents.filled.at(1))[3] + 3);
}

TEST(Formulas, HaveTheOperatorsOfTheManual) {
  Calculator calculator({{"n", 12}});
  const std::vector<std::pair<Formula, double>> cases{{{"2 * n^2"}, 288},
                                                      {{"n % 5 * 2"}, 4},
                                                      {{"n & 4 == 4"}, 1},
                                                      {{"(n | 1) + xor(n, 4)"}, 21},
                                                      {{"n>1&&!(n>20)||0"}, 1},
                                                      {{"1e-3 * 1E+3"}, 1},
                                                      {{"n > 5 ? ceil(n / 5) : 0"}, 3},
                                                      {{"-2^2"}, -4},
                                                      {{"rint(0.5)"}, 0},
                                                      {{"pi"}, std::numbers::pi},
                                                      {{"log(exp(2)) + max(1, n)"}, 14}};
  for (const auto& [formula, value] : cases)
    EXPECT_DOUBLE_EQ(calculator(formula), value) << formula.text;
}

TEST(Npy, BigEndianIsReadRightly) {
  std::istringstream file(npy(">i2", "(2,)", std::vector<std::uint8_t>{1, 2, 0xff, 0xfe}));
  const Values values = read_npy(file);
  EXPECT_EQ(values[0], 0x102);
  EXPECT_EQ(values[1], -2);
}

std::string mutated(std::string text) {
  for (int edits = *rc::gen::inRange(1, 4); edits > 0; --edits) {
    const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
    text.replace(at, *rc::gen::inRange(0, 3),
                 *rc::gen::container<std::string>(
                     *rc::gen::inRange(0, 3), rc::gen::resize(100, rc::gen::arbitrary<char>())));
  }
  return text;
}

TEST(Parsers, ReadOrRefuseWhateverTheyAreGiven) {
  const auto survives = [](const auto& read) {
    try {
      read();
    } catch (const InvalidArgument& refusal) {
      RC_ASSERT(*refusal.what() != '\0');
    }
  };
  EXPECT_TRUE(rc::check([&] {
    for (int i = 0; i < 20; ++i) {
      std::istringstream file(mutated(npy("<u2", "(2, 3)", std::vector<std::uint16_t>(6))));
      survives([&] { RC_ASSERT(read_npy(file).bytes.size() <= 18U); });
      const Formula formula{mutated("n % 5 <= 2 && x[n - 1] | 3 ? 1e-3 : pi")};
      const Values values(f64, 12);
      Calculator calculator({{"n", 12}, {"i", 0}});
      calculator.add_array("x", values);
      survives([&] { calculator(formula); });
    }
  }));
}

TEST(Tolerances, AreExactOrWithinAnyOneBound) {
  const auto passes = [](const char* type, double got, double exact, const Tolerance& tolerance) {
    Values out(type_named(type), 1);
    Values expected(f64, 1);
    return out.set(0, got) && expected.set(0, exact) && agrees(out, expected, 0, tolerance);
  };
  EXPECT_TRUE(passes("f32", 0.1, 0.1, {}));
  EXPECT_FALSE(passes("f32", 1 + 0x1p-23, 1, {}));
  EXPECT_TRUE(passes("f32", 1 + 0x1p-22, 1, {.ulp = 2}));
  EXPECT_FALSE(passes("f32", 1 + 0x1.8p-22, 1, {.ulp = 2}));
  EXPECT_TRUE(passes("f16", 1 + 0x1p-10, 1, {.ulp = 1}));
  EXPECT_FALSE(passes("f16", 1 + 0x1p-9, 1, {.ulp = 1}));
  EXPECT_TRUE(passes("f16", HUGE_VAL, 1e6, {}));
  EXPECT_TRUE(passes("f64", 101, 100, {.relative = 0.01}));
  EXPECT_FALSE(passes("f64", 102, 100, {.absolute = 1, .relative = 0.01}));
  EXPECT_FALSE(passes("f64", std::nan(""), 1, {.absolute = 1e300}));
  EXPECT_FALSE(passes("f64", 1, HUGE_VAL, {.relative = 1}));
  EXPECT_TRUE(passes("f32", std::nan(""), std::nan(""), {}));
  Values large(type_named("u64"), 1);
  Values next = large;
  ASSERT_TRUE(large.set(0, Whole{1} << 63) && next.set(0, (Whole{1} << 63) + 1));
  EXPECT_FALSE(agrees(large, next, 0, {}));
}

TEST(Rankings, NameTheBestItsTiesAndTheFront) {
  std::vector<results::Row> rows;
  for (const auto& [time, joules] : {std::pair{1.0, 9.0}, {1.005, 9.5}, {1.5, 5.0}, {2.0, 5.1}}) {
    rows.push_back({.params = {{"B", rows.size()}},
                    .time = results::Time{.median = time},
                    .rate = results::Rate{.value = 1 / time},
                    .energy = results::Energy{.per_unit = joules}});
  }
  const auto times = [](const std::vector<results::Placing>& placings) {
    std::vector<double> all(placings.size());
    std::ranges::transform(placings, all.begin(), &results::Placing::time);
    return all;
  };
  const results::Ranking fastest = rankings_of(rows, {.objective = "time"}).at(0);
  EXPECT_EQ(fastest.best.time, 1);
  EXPECT_THAT(times(fastest.within_noise), testing::ElementsAre(1.005));
  EXPECT_THAT(times(fastest.front), testing::ElementsAre(1, 1.5));
  const results::Ranking frugal = rankings_of(rows, {.objective = "energy"}).at(0);
  EXPECT_EQ(frugal.best.time, 1.5);
  EXPECT_THAT(times(frugal.within_noise), testing::ElementsAre(2));
}

void expect_compiles(const std::filesystem::path& path) {
  const Spec spec = read_spec(path);
  const run::Space space(spec, {});
  const Configuration first =
      Configurer(spec).configure(space.row_at(space.points()[0], {}).params);
  const auto binary =
      device::cuda::Nvrtc::newest().compile(first.launch.program, device::cuda::typical_device(90));
  check_signature(spec, spec.call, device::cuda::parameters_in(binary.declaration));
}

TEST(OwnCuda, TheExamplesAndTheToolkitsHeadersCompileWithTheirSignatures) {
  if (std::getenv("KERNGAUGE_NVRTC") == nullptr || !std::filesystem::exists(examples) || sanitized)
    GTEST_SKIP() << "it needs NVRTC and the examples, and no sanitizer";
  for (const char* name : {"saxpy", "sum", "transpose", "matmul"})
    expect_compiles(examples / fmt::format("{}-cu.toml", name));
  const Sandbox box;
  write_doubling(box);
  expect_compiles(box / "k.toml");
  write_file(
      box / "k.cu",
      "#include <cuda_runtime.h>\n#include <cuda_fp16.h>\n#include <cmath>\n#include <stdint.h>\n"
      "namespace a { __global__ void doubling(__half n, half2* x, float* y) { y[0] = "
      "std::sqrt(FLT_MAX); } }");
  const Edits edits{{"k.cl", "k.cu"}, {"\"doubling\"", "\"a::doubling\""}};
  write_doubling(box, edits);
  EXPECT_THAT([&] { expect_compiles(box / "k.toml"); },
              throws<InvalidArgument>("is a value of 2 bytes"));
  write_doubling(box, {edits[0], edits[1], {"\"u32\"", "\"f16\""}});
  expect_compiles(box / "k.toml");
}

}  // namespace
}  // namespace kerngauge::test
