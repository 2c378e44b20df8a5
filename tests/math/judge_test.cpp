// The yardsticks, with results given by hand.
#include "suites/math/judge.hpp"

#include <numbers>
#include <set>

#include "device/cuda/cuda.hpp"
#include "suites/math/inputs.hpp"
#include "suites/math/variant.hpp"
#include "support/devices.hpp"

namespace kerngauge::suites::math {
namespace {

using Kind = Outcome::Kind;

const DeviceInfo cuda = device::cuda::typical_device(90);
const DeviceInfo opencl{
    .api = Api::opencl, .has_f64 = true, .has_f32_denormals = true, .opencl_c_version = 300};

const Function& function(const std::string& name) {
  return *std::ranges::find(functions(), name, &Function::name);
}

/// The outcome for arguments and a result.
auto judge(const DeviceInfo& device, const std::string& name, const Format& format = f32,
           const char* variant = "precise") {
  const Judge made = variant_of(function(name), format, variant, 1, device).judge();
  return [=](std::array<double, 2> arguments, double got) {
    return made({{format.bits(arguments[0]), format.bits(arguments[1])}, format.bits(got)});
  };
}

TEST(Yardsticks, ADriversKnownExpIsJustOverOpenClsBound) {
  const Outcome outcome = judge(opencl, "exp", f64)({-0x1.31000000000d0p-6}, 0x1.f68e9226f16cep-1);
  EXPECT_NEAR(outcome.ulp, 3.0077, 5e-5);
  EXPECT_TRUE(outcome.over_bound);
  const auto one_nearer = [&](double to) {
    return judge(opencl, "exp", f64)({-0x1.31000000000d0p-6},
                                     std::nextafter(0x1.f68e9226f16cep-1, to));
  };
  EXPECT_NE(one_nearer(0).over_bound, one_nearer(1).over_bound);
}

TEST(Yardsticks, CudaCountsFromTheRoundedValue) {
  const auto log = judge(cuda, "log");
  const auto rounded = static_cast<float>(std::numbers::ln2);
  const float above = std::nextafter(rounded, 1.0F);
  EXPECT_TRUE(log({2}, rounded).correctly_rounded);
  EXPECT_GT(log({2}, above).ulp, 1);
  EXPECT_FALSE(log({2}, above).over_bound);
  EXPECT_TRUE(log({2}, std::nextafter(above, 1.0F)).over_bound);

  const auto log10 = judge(cuda, "log10", f32, "native");
  EXPECT_GT(log10({0x1.0eddfep-1}, -0x1.1b265ep-2).absolute, 0x1p-24);
  EXPECT_FALSE(log10({0x1.0eddfep-1}, -0x1.1b265ep-2).over_bound);
  EXPECT_TRUE(log10({0x1.0eddfep-1}, -0x1.1b265cp-2).over_bound);
}

TEST(Yardsticks, AtAPowerOfTwoTheGapBelowCounts) {
  EXPECT_EQ(judge(opencl, "sqrt")({4}, 2 + 0x1p-22).ulp, 2);
  EXPECT_EQ(judge(opencl, "exp")({0x1p-100}, 1 + 0x1p-23).ulp, 1) << "the value is above 1";
  EXPECT_EQ(judge(opencl, "exp", f64)({0x1p-1000}, 1 + 0x1p-52).ulp, 1);
  EXPECT_EQ(judge(opencl, "log")({1}, 0x1p-148).ulp, 2);
}

TEST(Yardsticks, CorrectlyRoundedMeansTiesToEven) {
  const auto divide = judge(opencl, "divide", f64);
  EXPECT_FALSE(divide({0x3p-1074, 2}, 0x2p-1074).over_bound);
  EXPECT_TRUE(divide({0x3p-1074, 2}, 0x1p-1074).over_bound);
}

TEST(Yardsticks, InfinityIsTheStepPastTheLargestNumber) {
  const auto divide = judge(opencl, "divide");
  EXPECT_EQ(divide({f32.largest(), 1}, infinity).ulp, 1);
  EXPECT_FALSE(divide({f32.largest(), 1}, infinity).over_bound);
  EXPECT_TRUE(divide({0x1.fffff0p127, 1}, infinity).over_bound);
  EXPECT_EQ(divide({f32.largest(), 1}, -infinity).kind, Kind::lost);
  EXPECT_EQ(divide({1, 0}, f32.largest()).kind, Kind::lost);
  EXPECT_TRUE(judge(cuda, "exp")({89}, f32.largest()).over_bound);
  EXPECT_EQ(judge(opencl, "exp", f64)({1e300}, infinity).kind, Kind::special);
}

TEST(Yardsticks, ANanForANumberIsWrongAndSoIsTheReverse) {
  EXPECT_TRUE(judge(opencl, "sin")({1}, std::nan("")).over_bound);
  EXPECT_TRUE(judge(cuda, "log")({-1}, 0).over_bound);
  EXPECT_FALSE(judge(cuda, "log")({-1}, -std::nan("")).over_bound);
  EXPECT_TRUE(judge(opencl, "sin")({-0.0}, 0).over_bound);
  EXPECT_FALSE(judge(opencl, "sin", f32, "fast")({-0.0}, 0).over_bound);
  EXPECT_EQ(judge(opencl, "rsqrt")({-0.0}, -infinity).kind, Kind::special);
}

TEST(Yardsticks, AFlushedDenormalIsRightOnlyWhereFlushingIsAllowed) {
  DeviceInfo flushing = opencl;
  flushing.has_f32_denormals = false;
  for (const auto& [name, arguments, got] :
       {std::tuple<const char*, std::array<double, 2>, double>{"exp2", {-130}, -0.0},
        {"log", {0x1p-130}, -infinity},
        {"reciprocal", {0x1p-127}, -infinity},
        {"divide", {0x1p-130, 0x1p-131}, std::nan("")}}) {
    EXPECT_TRUE(judge(opencl, name)(arguments, got).over_bound) << name;
    EXPECT_FALSE(judge(flushing, name)(arguments, got).over_bound) << name;
    EXPECT_EQ(judge(flushing, name)(arguments, got).kind, Kind::flushed) << name;
  }
  EXPECT_TRUE(judge(flushing, "exp2")({-125}, 0).over_bound);
  EXPECT_TRUE(judge(flushing, "log")({0x1p-130}, 1).over_bound);
  EXPECT_TRUE(judge(flushing, "exp2", f64)({-1030}, 0).over_bound);
}

TEST(Yardsticks, RelaxedBoundsHoldOnlyWhereTheyAreDocumented) {
  const auto sine = judge(opencl, "sin", f32, "fast");
  EXPECT_FALSE(sine({3}, std::sin(3) + 0x1p-12).over_bound);
  EXPECT_TRUE(sine({3}, std::sin(3) + 0x1p-10).over_bound);
  EXPECT_FALSE(sine({4}, 1).bounded);
  const auto exp2 = judge(opencl, "exp2", f32, "fast");
  EXPECT_FALSE(exp2({10}, 1024 - 23 * 0x1p-14).over_bound);
  EXPECT_TRUE(exp2({10}, 1024 - 24 * 0x1p-14).over_bound);
  EXPECT_FALSE(judge(opencl, "sin", f32, "native")({3}, 1).bounded);
  EXPECT_FALSE(judge(opencl, "sin", f32, "half")({70000}, 9).bounded);
  EXPECT_TRUE(judge(opencl, "pow", f32, "half")({-2, 2}, 4).over_bound) << "it is powr";
  DeviceInfo old = opencl;
  old.opencl_c_version = 120;
  EXPECT_FALSE(judge(old, "sin", f32, "fast")({3}, 1).bounded);
}

TEST(References, OfEachFunctionAgreeWithOneAnother) {
  for (const Function& each : functions()) {
    if (each.arity() == 2) continue;
    const Inputs inputs{&each, f32, range_of(each, f32, "all"), 1};
    std::vector<Arguments> all = inputs.sample(0, 100);
    std::ranges::copy(inputs.special(), std::back_inserter(all));
    for (const Arguments& arguments : all) {
      const Outcome outcome = Judge{&each, f32, {.bound = {0.5}, .covers_specials = true}}(
          {arguments, f32.bits(by_libm(each, f32, arguments).rounded)});
      EXPECT_FALSE(outcome.over_bound) << each.name << " " << hex_text(f32.value(arguments[0]));
    }
  }
}

TEST(MathInputs, HoldTheKnownWorstCasesOfReduction) {
  EXPECT_THAT(hardest_angles(f64), testing::Contains(std::ldexp(6381956970095103.0, 797)));
  EXPECT_THAT(hardest_angles(f32), testing::Contains(std::ldexp(16367173.0, 72)));
}

TEST(MathInputs, StayInEachNamedRange) {
  for (const Function& each : functions()) {
    for (const Format& format : {f32, f64}) {
      for (const NamedRange& named : each.regimes.named) {
        const Inputs inputs{&each, format, range_of(each, format, named.name), 1};
        for (const auto& all : {inputs.sample(0, 50), inputs.timed(50)}) {
          EXPECT_TRUE(
              std::ranges::all_of(all, std::bind_front(&Range::holds, inputs.range, format)))
              << each.name << " " << named.name;
          EXPECT_GE(std::set(all.begin(), all.end()).size(), 48);
        }
      }
    }
  }
}

TEST(MathInputs, ReachTheEdgeOfOverflow) {
  const Inputs inputs{&function("exp"), f32, range_of(function("exp"), f32, "all"), 1};
  EXPECT_THAT(inputs.hard(), testing::IsSupersetOf({Arguments{f32.bits(0x1.62e42ep6), 0},
                                                    Arguments{f32.bits(0x1.62e430p6), 0}}));
}

}  // namespace
}  // namespace kerngauge::suites::math
