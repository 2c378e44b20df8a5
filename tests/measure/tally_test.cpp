// Number formats, and holding arrays against answers on each device and on the host.
#include <rapidcheck.h>

#include <bit>
#include <cfloat>

#include "fakes/fake_device.hpp"
#include "measure/judge/inspector.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

using measure::Bounds;
using measure::Element;
using measure::Inspector;
using measure::Store;
using measure::Tally;
using measure::Values;

TEST(Formats, RoundToEvenAndEncodeAsTheStandardsDo) {
  using namespace measure;
  EXPECT_EQ(f16.rounded(2049), 2048);
  EXPECT_EQ(f16.rounded(-2051), -2052);
  EXPECT_EQ(f16.rounded(0x1.8p-24), 0x1p-23);
  EXPECT_EQ(f16.rounded(65519), 65504);
  EXPECT_EQ(f16.rounded(65520), HUGE_VAL);
  EXPECT_EQ(f16.bits_of(-65504), 0xfbff);
  EXPECT_EQ(f16.bits_of(0x1p-24), 1);
  EXPECT_EQ(f16.bits_of(0), 0);
  EXPECT_EQ(f16.bits_of(-1e9), 0xfc00);
  EXPECT_EQ(bf16.bits_of(-1023), 0xc480);
  EXPECT_EQ(e4m3.bits_of(448), 0x7e);
  EXPECT_EQ(e4m3.bits_of(480), 0x7f) << "it has NaN in place of infinity";
  EXPECT_EQ(e5m2.bits_of(57344), 0x7b);
  EXPECT_EQ(f32.bits_of(-1023), std::bit_cast<std::uint32_t>(-1023.0F));
}

TEST(Formats, ReadEveryShortFloatBackAndAgreeWithTheProcessorOnF32) {
  for (const Element& type : {measure::e4m3, measure::e5m2, measure::bf16, measure::f16}) {
    std::uint64_t differ = 0;
    for (std::uint64_t bits = 0; bits >> 8 * type.bytes == 0; ++bits) {
      const double value = kg_value(type, bits);
      differ += !std::isnan(value) && type.bits_of(value) != bits ? 1 : 0;
    }
    EXPECT_EQ(differ, 0) << type.name;
  }
  EXPECT_TRUE(rc::check([] {
    const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>());
    const double value = std::bit_cast<float>(bits);
    RC_PRE(!std::isnan(value));
    RC_ASSERT(kg_value(measure::f32, bits) == value);
    for (const double factor : {1 + 0x1p-24, 1.3, 1e-40, 1e20})
      RC_ASSERT(measure::f32.rounded(value * factor) == static_cast<float>(value * factor));
  }));
}

class Tallying : public OnDevice {
 protected:
  static Store on_device(const Values& values, const Device& where = device()) {
    return {values.type, Buffer(where, values.bytes)};
  }
  template <class Number>
  static Store holding(const Element& type, const std::vector<Number>& numbers) {
    Values values(type, numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) EXPECT_TRUE(values.set(i, numbers[i]));
    return on_device(values);
  }

  Inspector inspector{Stream::default_of(device())};
};
INSTANTIATE_TEST_SUITE_P(, Tallying, testing::ValuesIn(all_devices()), device_label);

TEST_P(Tallying, IsExactOrWithinAnyOneBound) {
  using namespace measure;
  const auto passes = [&](const Element& type, double got, double exact, const Bounds& bounds) {
    const Answer answer = inspector.survey(holding(f64, std::vector{exact}), type);
    return inspector.tally(holding(type, std::vector{got}), answer, bounds).wrong == 0;
  };
  EXPECT_TRUE(passes(f32, 0.1, 0.1, {}));
  EXPECT_FALSE(passes(f32, 1 + 0x1p-23, 1, {}));
  EXPECT_TRUE(passes(f32, 1 + 0x1p-22, 1, {.ulp = 2}));
  EXPECT_FALSE(passes(f32, 1 + 0x1.8p-22, 1, {.ulp = 2}));
  EXPECT_TRUE(passes(f32, 0x1p-149, 0x1.2p-149, {}));
  EXPECT_FALSE(passes(f32, 0, 0x1p-149, {}));
  EXPECT_TRUE(passes(f16, 1 + 0x1p-10, 1, {.ulp = 1}));
  EXPECT_FALSE(passes(f16, 1 + 0x1p-9, 1, {.ulp = 1}));
  EXPECT_TRUE(passes(f16, HUGE_VAL, 1e6, {}));
  EXPECT_TRUE(passes(e4m3, 448, 1e6, {}) && passes(e4m3, std::nan(""), 1e6, {}));
  EXPECT_FALSE(passes(e4m3, -448, 1e6, {}));
  EXPECT_TRUE(passes(f64, 101, 100, {.relative = 0.01}));
  EXPECT_FALSE(passes(f64, 102, 100, {.absolute = 1, .relative = 0.01}));
  EXPECT_FALSE(passes(f64, std::nan(""), 1, {.absolute = 1e300}));
  EXPECT_FALSE(passes(f64, 1, HUGE_VAL, {.relative = 1}));
  EXPECT_TRUE(passes(f32, std::nan(""), std::nan(""), {}));
  EXPECT_TRUE(passes(i8, -3, -2, {.absolute = 1}));
  EXPECT_FALSE(passes(i8, 1, HUGE_VAL, {.relative = 1}));
}

TEST_P(Tallying, TellsLargeIntegersApart) {
  using namespace measure;
  const auto wrong = [&](const Element& of_got, Whole got, const Element& of_due, Whole due) {
    return inspector
        .tally(holding(of_got, std::vector{got}),
               inspector.survey(holding(of_due, std::vector{due}), of_got), {})
        .wrong;
  };
  constexpr Whole top = Whole{1} << 63;
  EXPECT_EQ(wrong(u64, top, u64, top + 1), 1);
  EXPECT_EQ(wrong(i64, -top, i64, 1 - top), 1);
  EXPECT_EQ(wrong(i64, -1, u64, 2 * top - 1), 1);
  EXPECT_EQ(wrong(i8, -1, i64, -1), 0);
}

TEST_P(Tallying, GivesErrorsThatSquaresWouldOverflowOrLose) {
  for (const double size : {1.0, 0x1p900, 0x1p-900}) {
    const measure::Answer answer =
        inspector.survey(holding(measure::f64, std::vector{3 * size, -3 * size}), measure::f64);
    const Tally tally =
        inspector.tally(holding(measure::f64, std::vector{3.5 * size, -3 * size}), answer, {});
    EXPECT_DOUBLE_EQ(answer.rms(), 3 * size);
    EXPECT_DOUBLE_EQ(answer.rms_error(tally), std::sqrt(0.125) * size);
    EXPECT_EQ(tally.worst_absolute, 0.5 * size);
    EXPECT_EQ(tally.worst_ulp, 0x1p50);
  }
}

// Any bits at all, in blocks as wide as a GPU's.
TEST_P(Tallying, AgreesWithTheHostOnEveryType) {
  const Device wide =
      fake_device(device(), {.properties = [](DeviceInfo& info) { info.is_gpu = true; }});
  const Inspector there(Stream::default_of(wide));
  for (const Element& type : measure::elements) {
    Values due(type, 1501);
    due.bytes = random_bytes(due.bytes.size());
    Values got = due;
    for (std::size_t i = 0; i < got.size(); i += 3) got.bytes[i * type.bytes] ^= 1 + i % 5;
    const Bounds bounds{.ulp = type.is_float() ? 2.0 : 0.0,
                        .absolute = type.is_float() ? 0.0 : 2.0};
    const measure::Answer of_host = there.survey(Store(due), type);
    const measure::Answer of_device = there.survey(on_device(due, wide), type);
    EXPECT_EQ(of_device.survey.digest, of_host.survey.digest) << type.name;
    EXPECT_EQ(of_device.survey.numbers, of_host.survey.numbers);
    EXPECT_NEAR(of_device.rms() / of_host.rms(), 1, 1e-12);
    const Tally expected = there.tally(Store(got), of_host, bounds);
    const Tally found = there.tally(on_device(got, wide), of_device, bounds);
    EXPECT_GT(expected.wrong, 0);
    EXPECT_LT(expected.wrong, 501);
    EXPECT_EQ(found.wrong, expected.wrong) << type.name;
    EXPECT_EQ(found.lost, expected.lost);
    EXPECT_EQ(found.worst_ulp, expected.worst_ulp);
    EXPECT_EQ(found.worst_absolute, expected.worst_absolute);
    EXPECT_EQ(there.first_wrong(Store(got), of_host, bounds, 9999).size(), expected.wrong);
  }
}

TEST_P(Tallying, FindsOneDifferingByteAnywhere) {
  Values values(measure::u8, 20'011);
  for (const std::size_t offset : {0, 3}) {
    const std::size_t size = values.size() - offset;
    const Store same(measure::u8, Buffer(device(), values.bytes).slice(offset, size));
    for (const std::size_t place : {offset, std::size_t{8200}, values.size() - 1}) {
      Bytes bytes = values.bytes;
      bytes[place] = 1;
      const Store other(measure::u8, Buffer(device(), bytes).slice(offset, size));
      const std::vector pairs{std::pair(same, same), std::pair(same, other)};
      EXPECT_THAT(inspector.differences(pairs), testing::ElementsAre(0, 1)) << place;
    }
  }
}

}  // namespace
}  // namespace kerngauge::test
