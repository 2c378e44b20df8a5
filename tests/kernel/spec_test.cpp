// Reading specs and .npy files, working out their formulas, and ranking results.
#include <rapidcheck.h>

#include <sstream>

#include "device/cuda/cuda.hpp"
#include "kernel/specs.hpp"
#include "measure/limit.hpp"
#include "measure/own_work.hpp"
#include "results/ranking.hpp"
#include "run/space.hpp"
#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/contents.hpp"
#include "suites/kernel/elementwise.hpp"
#include "suites/kernel/npy.hpp"
#include "suites/kernel/read_spec.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

using namespace suites::kernel;

Configuration first_configuration(const Spec& spec) {
  const run::Space space(spec, {});
  return Configurer(spec).configure(space.row_at(space.points()[0], {}).params);
}

/// All that comes before a device is opened, and the arrays of the first configuration.
measure::Contents first_contents(const std::filesystem::path& path) {
  const Spec spec = read_spec(path);
  return contents_of(first_configuration(spec), 1, 0);
}

TEST(Specs, AFaultIsNamedWithItsFileAndLine) {
  const Sandbox box;
  write_file(box / "short.npy", npy("<f4", "(100,)", std::vector<float>(99)));
  write_file(box / "few.npy", npy("<f4", "(99,)", std::vector<float>(99)));
  write_file(box / "f.npy", npy("<f4", "(10, 10)", std::vector<float>(100), "True"));
  std::vector<double> wide_values(100);
  wide_values.back() = 0.1;
  write_file(box / "wide.npy", npy("<f8", "(100,)", wide_values));
  write_file(box / "raw.npy", npy("<V2", "(100,)", std::vector<std::uint16_t>(100)));
  write_file(box / "cut.cubin", "\177ELF doubling");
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
           {"\"u32\"", "\"number\"", "k.toml:14: the type must be"},
           {"\"u32\"", "\"i8\"\nvalue = 5", "k.toml:12: 'n' is an axis"},
           {fill, "", "k.toml:16: 'x' needs one of"},
           {fill, "file = \"short.npy\"", "k.toml:20: cannot read"},
           {fill, "file = \"few.npy\"", "has 99 values, and x has 100"},
           {fill, "file = \"f.npy\"", "Fortran order"},
           {fill, "file = \"wide.npy\"", "f32 does not hold its element 99 exactly, which is 0.1"},
           {fill, "file = \"raw.npy\"", "that NumPy has no name for, and the array is f32"},
           {"count = \"n\"", "image = \"n\"\nchannels = 3", "k.toml:20: an image has 1, 2 or 4"},
           {"count = \"n\"", "image = \"n\"\naddress = \"wrap\"",
            "k.toml:19: wrap and mirror need"},
           {fill, fill + "\nfilter = \"linear\"", "k.toml:21: 'filter' is for an image"},
           {fill, fill + "\norder = \"any\"", "k.toml:21: 'order' is for an output"},
           {"[axes]", "macros = [\"blok\"]\n[axes]", "k.toml:8: 'blok' is no axis"},
           {"[axes]", "macros = [\"n\"]\n[axes]", "k.toml:13: the axis n is a macro"},
           {"[axes]", "compiler = \"gcc\"\n[axes]", "k.toml:8: 'compiler' must be one of"},
           {"k.cl", "k.toml", "k.toml:1: the source must be"},
           {"k.cl", "cut.cubin", "is not a whole cubin"},
           {"name = \"n\"\ntype = \"u32\"", "name = \"s\"\nfields = [{ array = \"z\" }]",
            "k.toml:14: no [[arg]] that is a plain array"},
           {"2 * x + y", "x[i + 1]",
            "k.toml:26: in 'x[i + 1]': x has 100 elements, and none at 100"},
           {"\"f32\"\ncount = \"n\"\n" + fill, "\"u64\"\ncount = \"n\"\nfill = [0, \"2^64\"]",
            "use .npy files or a reference kernel"},
           {"{ ulp = 1 }", "1e-5", "k.toml:27: a tolerance is \"auto\", or a table"},
           {"2 * x + y", "sum(x[2 * i])", "sum of one value runs over a whole array"},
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
  EXPECT_EQ(first_contents(box / "k.toml").filled.at(0)->type.name, "f32");
}

TEST(Specs, AnIncludeThatAMacroNamesIsNotTrusted) {
  const Sandbox box;
  write_doubling(box);
  EXPECT_TRUE(read_spec(box / "k.toml").steps[0].source->is_traced);
  write_file(box / "my headers/factor.h", "# include ANOTHER\n");
  EXPECT_FALSE(read_spec(box / "k.toml").steps[0].source->is_traced);
}

TEST(Specs, OfTheFirstFormatOpen) {
  if (!std::filesystem::exists(examples)) GTEST_SKIP() << "the sample is not here";
  const measure::Contents contents = first_contents(source_path("tests/kernel/format_1.toml"));
  EXPECT_EQ((*contents.expected.at(1))[3], 2 * (*contents.filled.at(0))[3] + 3);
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

TEST(Formulas, KeepEveryFunctionOfTheFirstRelease) {
  Calculator calculator({{"n", 12}});
  const std::vector<std::pair<Formula, double>> cases{
      {{"sum(n, 1, 2)"}, 15}, {{"avg(n, 4)"}, 8},
      {{"min(n, 3, 5)"}, 3},  {{"max(n)"}, 12},
      {{"sign(-n)"}, -1},     {{"ln(exp(3))"}, 3},
      {{"log10(1000)"}, 3},   {{"4 * atan2(1, 1)"}, std::numbers::pi}};
  for (const auto& [formula, value] : cases)
    EXPECT_DOUBLE_EQ(calculator(formula), value) << formula.text;
}

TEST(Formulas, ChainComparisonsAsPythonDoes) {
  EXPECT_TRUE(rc::check([] {
    const auto small = [] {
      return static_cast<double>(*rc::gen::resize(100, rc::gen::inRange(0, 4)));
    };
    const double a = small();
    const double b = small();
    const double c = small();
    Calculator calculator({{"a", a}, {"b", b}, {"c", c}});
    const std::vector<std::pair<Formula, bool>> cases{
        {{"a <= b <= c"}, a <= b && b <= c},
        {{"a<b!=c>=1"}, a < b && b != c && c >= 1},
        {{"a == b == c || 0 < a + 1 < c"}, (a == b && b == c) || a + 1 < c},
        {{"(a < b) < c"}, (a < b ? 1 : 0) < c},
        {{"max(0, a > b > c) ? 1 > 0 > -1 : 0 > 1 > 2"}, a > b && b > c},
        {{"0 < (a < b < c) < 2"}, a < b && b < c}};
    for (const auto& [formula, holds] : cases) RC_ASSERT(calculator(formula) == (holds ? 1 : 0));
  }));
}

TEST(Formulas, TakeTotalsOverWholeArrays) {
  constexpr std::uint64_t n = 200'000;  // Several threads' pieces.
  Values x(measure::f64, n);
  const Values few(measure::u8, 3);
  for (std::uint64_t i = 0; i < n; ++i) ASSERT_TRUE(x.set(i, static_cast<double>(i)));
  const auto second_value = [&](const char* text) {
    double value = 0;
    for_each_element({text}, 2, {}, {{"x", &x}, {"sum", &few}},
                     [&](auto /*first*/, auto values) { value = values[1]; });
    return value;
  };
  const double total = 0.5 * n * (n - 1);
  for (const auto& [text, value] : {std::pair{"sum(x)", total},
                                    {"sum(x[i])", total},
                                    {"sum(2 * x - i)", total},
                                    {"x / max(x)", 1.0 / (n - 1)},
                                    {"min(x + 1e-1)", 0.1},
                                    {"avg(x) + mean(x)", n - 1},
                                    {"sum(x > avg(x))", n / 2},
                                    {"sum(sum + 1)", 3},
                                    {"max(x, 0.5) + sum(x, x)", 3},
                                    {"max(x[7])", 7}})
    EXPECT_DOUBLE_EQ(second_value(text), value) << text;
  EXPECT_TRUE(std::isnan(second_value("max(sqrt(x - 5))")));
  EXPECT_THAT([&] { second_value("sum(x * sum)"); }, throws<InvalidArgument>("no one total"));
}

TEST(Axes, ThatChangeNothingAreNamed) {
  const Sandbox box;
  const auto warnings = [&](const std::string& axis, const std::string& header) {
    write_doubling(box, {{"block = [32]", fmt::format("block = [32]\n{} = [0, 1]", axis)}});
    write_file(box / "my headers/factor.h", header);
    return read_spec(box / "k.toml").warnings;
  };
  using testing::ElementsAre, testing::HasSubstr;
  EXPECT_THAT(warnings("UNROLL", "#define FACTOR (2 + 0 * UNROLL)"), ElementsAre());
  EXPECT_THAT(warnings("UNROLL", "// UNROLL\n/* UNROLL */ int UNROLLED;"),
              ElementsAre(HasSubstr("nothing uses the axis UNROLL")));
  EXPECT_THAT(warnings("UNROLL", "#define P(a) a##ROLL"), ElementsAre()) << "it may be pasted";
  EXPECT_THAT(warnings("fast", "int fast;"), ElementsAre(HasSubstr("no small letter")));
  EXPECT_THAT(warnings("A", "#  if A && \\\n block == 64\n#endif\nint n;"),
              ElementsAre(HasSubstr("tests block with #if")));
}

TEST(Axes, ThatReachAScalarOrAFillMakeDifferentJobs) {
  const Sandbox box;
  write_doubling(box, {{"block = [32]", "block = [32]\nrange = [1]\nsteps = [1]"},
                       {"[-1.0, 1.0]", "[0, \"range\"]"},
                       {"name = \"n\"", "name = \"turns\"\nvalue = \"2 * steps\""}});
  EXPECT_THAT(problem_axes(read_spec(box / "k.toml")),
              testing::ElementsAre("cache", "n", "range", "steps"));
}

TEST(InputSets, DifferWhereverTheSpecAllows) {
  const Sandbox box;
  const auto varying = [&](const Edits& edits) {
    write_doubling(box, edits);
    const Spec spec = read_spec(box / "k.toml");
    const Configuration first = first_configuration(spec);
    const std::vector<measure::Operand> operands = operands_of(first);
    const measure::Contents one = contents_of(first, 1, 1);
    const measure::Contents other = contents_of(first, 1, 2);
    std::string names;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!operands[i].varies) continue;
      names += operands[i].name;
      EXPECT_NE(one.filled[i]->bytes, other.filled[i]->bytes);
    }
    return names;
  };
  write_file(box / "y.npy", npy("<f8", "(100,)", std::vector<double>(100)));
  EXPECT_EQ(varying({}), "x");
  EXPECT_EQ(varying({{"fill = \"i\"", "fill = \"x * x\""}}), "xy");
  EXPECT_EQ(varying({{"[-1.0, 1.0]", "[1.0, 1.0]"}}), "");
  EXPECT_EQ(varying({{"expect = \"2 * x + y\"", "expect_file = \"y.npy\""}}), "");
}

TEST(Npy, BigEndianIsReadRightly) {
  std::istringstream file(npy(">i2", "(2,)", std::vector<std::uint8_t>{1, 2, 0xff, 0xfe}));
  const Values values = read_npy(file);
  EXPECT_EQ(values[0], 0x102);
  EXPECT_EQ(values[1], -2);
}

TEST(Npy, BoolsAndComplexNumbersAndWiderTypesAreTakenWhereTheyFit) {
  const Sandbox box;
  const auto first_values = [&](const std::string& type, const std::string& file) {
    write_doubling(box, {{"\"f32\"\ncount = \"n\"\nfill = [-1.0, 1.0]",
                          fmt::format("\"{}\"\nfile = \"x.npy\"", type)},
                         {"2 * x + y", "y"}});
    write_file(box / "x.npy", file);
    const Values values = *first_contents(box / "k.toml").filled.at(0);
    return fmt::format("{} {} {} of {}", values.type.name, values.text(0), values.text(1),
                       values.size());
  };
  const std::string complex =
      npy(">c8", "(1,)", std::vector<std::uint8_t>{0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0});
  EXPECT_EQ(first_values("f32", complex), "f32 1 -2 of 2");
  EXPECT_EQ(first_values("c128", complex), "f64 1 -2 of 2");
  EXPECT_EQ(first_values("u8", npy("|b1", "(3,)", std::vector<std::uint8_t>{1, 0, 1})),
            "u8 1 0 of 3");
  EXPECT_EQ(first_values("e4m3", npy("<V1", "(2,)", std::vector<std::uint8_t>{0x38, 0x7e})),
            "e4m3 1 448 of 2");
  const std::string large = npy("<i8", "(2,)", std::vector<std::int64_t>{-1, (1 << 24) + 1});
  EXPECT_EQ(first_values("i32", large), "i32 -1 16777217 of 2");
  for (const char* type : {"u32", "i16", "f32", "bool"})
    EXPECT_THAT([&] { first_values(type, large); },
                throws<InvalidArgument>("does not hold its element"));
}

TEST(Values, SortAsNumbersDoWithNaNsLast) {
  for (const Element& type : {measure::e5m2, measure::f64, measure::i8, measure::i64}) {
    const std::vector<double> in_order{-64, -1, 0, 1, 2, type.is_float() ? -std::nan("") : 96};
    Values values(type, in_order.size());
    for (std::size_t i = 0; i < in_order.size(); ++i)
      ASSERT_TRUE(values.set(i, in_order[(5 * i + 2) % 6]));
    values = sorted(values);
    for (std::size_t i = 0; i < in_order.size(); ++i)
      EXPECT_THAT(values[i], testing::NanSensitiveDoubleEq(in_order[i])) << type.name;
  }
}

TEST(Work, HasTheArithmeticLimitOfItsType) {
  const Sandbox box;
  DeviceInfo device = device::cuda::typical_device(90);
  device.compute_units = 100;
  device.clock_hz = 1e9;
  const auto ops_per_clock = [&](const std::string& work, const std::string& type) {
    write_doubling(box, {{"bytes = \"12 * n\"", work}, {"f32", type}});
    const measure::Amounts amounts{.ops = 1e11, .unit = read_spec(box / "k.toml").unit};
    return 1 / measure::least_time(device, amounts.cost(), false).value().time.count();
  };
  EXPECT_DOUBLE_EQ(ops_per_clock("ops = 1", "f32"), 256);
  EXPECT_DOUBLE_EQ(ops_per_clock("ops = 1", "bf16"), 4096);
  EXPECT_DOUBLE_EQ(ops_per_clock("ops = 1, type = \"tf32\"", "f32"), 2048);
  EXPECT_DOUBLE_EQ(ops_per_clock("ops = 1, type = \"f64\"", "f32"), 128);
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
      const Formula formula{mutated("0 < n % 5 <= 2 && x[n - 1] | 3 ? 1e-3 : sum(x - max(x))")};
      const Values values(measure::f64, 12);
      survives(
          [&] { for_each_element(formula, 1, {{"n", 12}}, {{"x", &values}}, [](auto...) {}); });
    }
  }));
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

TEST(Rankings, LeaveOutFlawedChecksAndJobsWhoseAnswersDiffer) {
  const auto row = [](double time, const char* digest, double mean, double slack,
                      std::uint64_t count = 9) {
    return results::Row{
        .params = {{"B", digest}},
        .check = results::Check{.answers = {{"y", count, digest, {mean, 0}, slack}}},
        .time = results::Time{.median = time}};
  };
  const auto best = [](const std::vector<results::Row>& rows) {
    const auto rankings = rankings_of(rows, {.objective = "time"});
    return rankings.empty() ? 0 : rankings[0].best.time;
  };
  EXPECT_EQ(best({row(2, "a", 1, 0), row(1, "a", 1, 0)}), 1);
  EXPECT_EQ(best({row(2, "a", 1, 0), row(1, "b", 1, 0)}), 0) << "exact answers go by their bits";
  EXPECT_EQ(best({row(2, "a", 1, 0.1), row(1, "b", 1.05, 0.1)}), 1) << "that is only rounding";
  EXPECT_EQ(best({row(2, "a", 1, 0.1), row(1, "b", 1.5, 0.1)}), 0);
  EXPECT_EQ(best({row(2, "a", 1, 0), row(1, "b", 5, 0, 3)}), 1) << "a sum for each block";
  std::vector rows{row(2, "a", 1, 0), row(1, "a", 1, 0)};
  rows[1].check->flaw = results::Flaw::own_reference;
  EXPECT_EQ(best(rows), 2);
}

}  // namespace
}  // namespace kerngauge::test
