// GF2n as its users meet it: conversions, broadcasting, streams, and what it refuses.
#include <thread>

#include "gf2n/agreement.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using Texts = std::vector<std::string>;

TEST(Polynomials, AreReadAsPeopleWriteThem) {
  for (const char* text : {"11b", "0x11B", " 0X01 1b\r\n", "000000000000000000000011b"}) {
    EXPECT_EQ(Polynomial::from_hex(text), 0x11b) << text;
  }
  for (const char* text : {"", "0x", "-1", "11g", "1.0"}) {
    EXPECT_THAT([&] { Polynomial::from_hex(text); }, throws<InvalidArgument>("not a hexadecimal"));
  }
  EXPECT_THAT([] { return Polynomial(-5); }, throws<InvalidArgument>("-5 is no polynomial"));
  EXPECT_THAT([] { Polynomial::from_exponents({3, 1, 3}); }, throws<InvalidArgument>("twice"));
  EXPECT_THAT([] { Polynomial::from_exponents({1ULL << 60}); }, throws<InvalidArgument>("2^32"));
  EXPECT_TRUE(Exponent::from_hex(" -0xff").negative());
  EXPECT_EQ(Exponent(INT64_MIN).magnitude(), 1ULL << 63);
}

TEST(Polynomials, AreWrittenWithoutLeadingZeros) {
  const Polynomial a = Polynomial::from_exponents({68, 1, 0});
  EXPECT_EQ(a.hex(), "100000000000000003");
  EXPECT_EQ(a.bytes(), (Bytes{3, 0, 0, 0, 0, 0, 0, 0, 16}));
  EXPECT_EQ(a.text(), "x^68 + x + 1");
  EXPECT_EQ(Polynomial(0x3ff).text(), "x^9 + 9 more terms");
  EXPECT_EQ(Polynomial().hex(), "0");
  EXPECT_EQ(Polynomial().degree(), -1);
}

TEST(Example, OfGf2nRecoversItsSecret) {
  const Outcome outcome = Sandbox().run("example_gf2n");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::EndsWith("the secret is 5ec2e7\n"));
}

TEST_ON(all_devices(), Fields);

TEST_P(Fields, TheDefaultOfEightBitsIsThatOfAes) {
  const GF2n field(8, device());
  EXPECT_EQ((field(0x80) * field(2)).at(0), 0x1b);
  EXPECT_EQ((field({0x57, 0x53}) * field({0x83, 0xca})).to_hex(), (Texts{"c1", "1"}));
  EXPECT_EQ(field.name(), "GF(2^8) modulo x^8 + x^4 + x^3 + x + 1");
}

TEST_P(Fields, ShareABufferOfElementsThatFit) {
  const GF2n field(7, device());
  const Buffer buffer(device(), Bytes(40, 3));
  const GF2nArray a = field.from_buffer(buffer.slice(0, 20));
  field.add(a, a, a);
  EXPECT_EQ(buffer.slice(19, 2).download(), (Bytes{0, 3}));
  EXPECT_THAT([&] { field.add(a, a, field.from_buffer(buffer.slice(16, 20))); },
              throws<InvalidArgument>("overlap in part"));
  EXPECT_THAT([&] { return field.from_buffer(buffer.slice(1, 2)); },
              throws<InvalidArgument>("multiple of 16"));
  buffer.slice(39, 1).upload(Bytes{0x80});
  EXPECT_THAT([&] { return field.from_buffer(buffer); },
              throws<InvalidArgument>("element 39 has 8 bits"));
}

TEST_P(Fields, LongArraysDifferByABitAtEitherEnd) {
  const GF2n field(8, device());
  // More than two of the slabs that they are compared in.
  const std::size_t count = (std::size_t{device().info().compute_units} << 21) + 1;
  const GF2nArray zeros = field.zeros(count);
  EXPECT_TRUE(zeros == field.zeros(count));
  EXPECT_TRUE(field.zeros(0) == field.zeros(0));
  for (const std::size_t index : {std::size_t{0}, count - 1}) {
    const GF2nArray other = field.zeros(count);
    other.buffer().slice(index, 1).upload(Bytes{0x10});
    EXPECT_FALSE(zeros == other) << index;
  }
}

TEST_P(Fields, AnOperandOutlivesItsHandleOnAnotherStream) {
  const GF2n field(8, device());
  const std::size_t count = device().info().is_gpu ? 1 << 28 : 1 << 10;
  const GF2nArray ballast = field.zeros(count);
  const GF2nArray out = field.zeros(4);
  const Stream stream(device());
  for (int i = 0; i < 100; ++i) field.add(ballast, ballast, ballast, stream);
  field.square(field({2, 2, 2, 2}), out, stream);
  const GF2nArray in_its_place = field({3, 3, 3, 3});
  stream.finish();
  EXPECT_EQ(out.to_list(), (Elements{4, 4, 4, 4}));
}

TEST_P(Fields, ElementsPackIntoBytesThenWords) {
  for (const auto& [n, bytes] :
       {std::pair{2, 1}, {8, 1}, {9, 2}, {17, 4}, {32, 4}, {33, 8}, {65, 16}, {163, 24}}) {
    EXPECT_EQ(GF2n(n, device()).element_bytes(), bytes) << n;
  }
  const GF2n field(12, device());
  const GF2nArray a = field.from_hex({"abc", "0x1", "0"});
  EXPECT_EQ(a.to_bytes(), (Bytes{0xbc, 0x0a, 1, 0, 0, 0}));
  EXPECT_EQ(field.from_bytes(a.to_bytes()).part(1, 2).to_list(), (Elements{1, 0}));
  EXPECT_THAT([&] { return a.at(3); }, throws<InvalidArgument>("index 3"));
  EXPECT_THAT([&] { return a.part(2, SIZE_MAX); }, throws<InvalidArgument>("past the end"));
  EXPECT_THAT([&] { return field.from_hex({"1", "z"}); },
              throws<InvalidArgument>("element 1: 'z'"));
  EXPECT_EQ(field(std::vector<std::uint64_t>{7, 9}).to_list(), (Elements{7, 9}));
}

TEST_P(Fields, AReducibleModulusIsRefusedUnlessARingIsAskedFor) {
  EXPECT_THAT([] { GF2n(4, 0b10101, device()); },
              throws<InvalidArgument>("x^4 + x^2 + 1 is reducible"));
  const GF2n ring = GF2n::ring(4, 0b10101, device());
  EXPECT_TRUE(ring.is_ring());
  EXPECT_EQ(ring(2).inverse().at(0), 0b1010);
  EXPECT_THAT([&] { return ring({2, 3, 0b111, 1}).inverse(); },
              throws<DivisionByZero>("element 2 has no inverse"));
}

TEST_P(Fields, PastTheLimitOfTheTestOnlyPlainFactorsAreSeen) {
  // A root, a square, and a multiple of x^2 + x + 1.
  const std::uint64_t n = 200'000;
  for (const auto& exponents : {std::vector<std::uint64_t>{n, 0}, {n, 6, 0}, {n, 1, 0}}) {
    EXPECT_THAT([&] { GF2n(n, Polynomial::from_exponents(exponents), device()); },
                throws<InvalidArgument>("reducible"));
  }
  const Polynomial hidden =
      ntl::product(GF2n(19937, device()).modulus(), GF2n(2048, device()).modulus());
  const GF2n trusted(19937 + 2048, hidden, device());
  EXPECT_FALSE(trusted.is_proven_field());
  EXPECT_THAT(trusted.name(), testing::EndsWith("(taken on trust)"));
  EXPECT_TRUE(GF2n(8, 0x11d, device()).is_proven_field());
}

TEST_P(Fields, ADegreeOrModulusOutOfRangeIsNamed) {
  for (const std::uint64_t n : {0UL, 1UL, GF2n::most_degree + 1, UINT64_MAX}) {
    EXPECT_THAT([&] { GF2n(n, device()); }, throws<InvalidArgument>("from 2 to 2^28"));
    EXPECT_THAT([&] { GF2n::ring(n, device()); }, throws<InvalidArgument>("from 2 to 2^28"));
  }
  EXPECT_THAT([] { GF2n(8, 0x1b, device()); }, throws<InvalidArgument>("with its term x^8"));
  EXPECT_THAT([] { GF2n::ring(8, 0, device()); }, throws<InvalidArgument>("but it is 0"));
  EXPECT_THAT([] { GF2n(10'001, device()); }, throws<InvalidArgument>("no default modulus"));
  EXPECT_THAT([] { return GF2n::ring(GF2n::most_inverted_degree + 1, device())(1).inverse(); },
              throws<Unsupported>("up to degree 1048576"));
  EXPECT_THROW(static_cast<void>(GF2n(128, device()).zeros(SIZE_MAX / 8)), OutOfMemory);
}

TEST_P(Fields, AnOversizedOperandIsNamed) {
  const GF2n field(17, device());
  EXPECT_THAT([&] { return field({1, 1 << 17}); },
              throws<InvalidArgument>("element 1 has 18 bits"));
  EXPECT_THAT([&] { return field.from_bytes(Bytes{0, 0, 2, 0}); },
              throws<InvalidArgument>("18 bits"));
  EXPECT_THAT([&] { return field.from_bytes(Bytes{0, 0, 0, 1}); },
              throws<InvalidArgument>("25 bits"));
  EXPECT_THAT([&] { return field.from_bytes(Bytes(5)); },
              throws<InvalidArgument>("whole elements"));
  EXPECT_THAT([&] { return field.reduce(Buffer(device(), 5), 0); },
              throws<InvalidArgument>("whole polynomials"));
}

TEST_P(Fields, ArraysThatDoNotMatchAreRefusedAndLeftAlone) {
  const GF2n field(8, device());
  const GF2nArray a = field({1, 2, 3});
  const GF2nArray other = GF2n(8, 0x11d, device())({1, 2, 3});
  EXPECT_THAT([&] { field.multiply(a, other, a); }, throws<InvalidArgument>("does not mix"));
  EXPECT_THAT([&] { field.square(other, a); }, throws<InvalidArgument>("does not mix"));
  EXPECT_THAT([&] { return a.evaluate(other); }, throws<InvalidArgument>("does not mix"));
  EXPECT_THAT([&] { field.add(a, field({1, 2}), a); }, throws<InvalidArgument>("3 and 2 elements"));
  EXPECT_THAT([&] { return a / field({0, 2}); }, throws<InvalidArgument>("3 and 2 elements"));
  EXPECT_THAT([&] { field.add(field(1), field(2), a); }, throws<InvalidArgument>("`out` has 3"));
  if (GetParam() != "cpu") {
    EXPECT_THAT([&] { return a + GF2n(8, Device("cpu"))(1); },
                throws<InvalidArgument>("is on cpu"));
  }
  EXPECT_EQ((a + GF2n(8, 0x11b, device())(0)).to_list(), (Elements{1, 2, 3}));
}

TEST_P(Fields, AZeroAnywhereInABatchIsNamedAndNothingIsLost) {
  for (const GF2n& field : {GF2n(8, device()), with_clmul(GF2n(128, device()), true),
                            GF2n(163, device()), GF2n(2049, device())}) {
    for (const std::size_t index : {0, 77, 202}) {
      Elements elements(203, 3);
      elements[index] = 0;
      const GF2nArray a = field(elements);
      const auto names_it = throws<DivisionByZero>("element " + std::to_string(index) + " is 0");
      EXPECT_THAT([&] { return field(1) / a; }, names_it) << field.name();
      EXPECT_THAT([&] { return a.pow(-255); }, names_it);
      EXPECT_EQ(a.to_list(), elements);
    }
  }
}

TEST_P(Fields, ZeroToAPowerIsZeroUnlessThatIsZero) {
  const GF2n field(8, device());
  EXPECT_EQ(field({0, 7}).pow(0).to_list(), (Elements{1, 1}));
  EXPECT_EQ(field({0, 7}).pow(2 * 255).to_list(), (Elements{0, 1}));
}

TEST_P(Fields, AStreamWaitsForOperandsThatAreStillBeingMade) {
  const GF2n field(163, device());
  const Stream stream(device());
  const GF2nArray one = field(1);
  const GF2nArray a = field(random_elements(field, 500, 1));
  const GF2nArray slow = a.pow({random_polynomial(160, 1), false});
  const GF2nArray out = field.zeros(a.size());
  field.multiply(slow, one, out, stream);
  stream.finish();
  EXPECT_EQ(out.to_bytes(), slow.to_bytes());
}

TEST_P(Fields, SeveralThreadsAndStreamsShareOne) {
  const GF2n field(2049, device());
  std::vector<std::jthread> threads;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    threads.emplace_back([&field, seed] {
      const Elements elements = random_elements(field, 50 + seed, seed);
      const GF2nArray a = field(elements);
      const Stream stream(field.device());
      for (int i = 0; i < 20; ++i) field.multiply(a, a, a, stream);
      stream.finish();
      EXPECT_EQ(a.to_list().back(), ntl::power(elements.back(), 1 << 20, field.modulus()));
    });
  }
}

}  // namespace
}  // namespace kerngauge::test
