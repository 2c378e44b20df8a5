// The library on `cpu`, under every instruction set that the machine has.
#include <sys/mman.h>

#include "device/cpu/caches.hpp"
#include "device/cpu/formulas.hpp"
#include "gf2n/agreement.hpp"
#include "ops/gf2n/host/additive_simd.hpp"
#include "ops/gf2n/host/packed.hpp"
#include "ops/gf2n/host/product.hpp"
#include "support/oracle.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

using namespace ops::gf2n;

TEST_ON(cpu_targets(), Native);

#ifdef __x86_64__
// The library lists these targets, so the tests of one that it overlooked would not exist.
TEST(CpuTargets, IncludeTheLevelsThatTheProcessorHas) {
  const auto listed = [](const char* id) { return std::ranges::count(cpu_targets(), id) == 1; };
  // Highway counts AES-NI as part of each level.
  const bool aes = __builtin_cpu_supports("aes");
  EXPECT_TRUE(listed("cpu/portable"));
  EXPECT_EQ(listed("cpu/sse4"), aes && __builtin_cpu_supports("x86-64-v2"));
  EXPECT_EQ(listed("cpu/avx2"), aes && __builtin_cpu_supports("x86-64-v3"));
  EXPECT_EQ(listed("cpu/avx512"), aes && __builtin_cpu_supports("x86-64-v4"));
}
#endif

/// Bytes that end where memory does, so that a read or a write past them is a crash.
class AtTheEdge {
 public:
  explicit AtTheEdge(ConstByteSpan contents)
      : mapped_(round_up(contents.size(), page) + page),
        start_(static_cast<std::uint8_t*>(
            mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        bytes_(start_ + mapped_ - page - contents.size(), contents.size()) {
    mprotect(start_ + mapped_ - page, page, PROT_NONE);
    std::ranges::copy(contents, bytes_.begin());
  }
  AtTheEdge(const AtTheEdge&) = delete;
  AtTheEdge& operator=(const AtTheEdge&) = delete;
  ~AtTheEdge() { munmap(start_, mapped_); }

  [[nodiscard]] ByteSpan span() const { return bytes_; }
  [[nodiscard]] Bytes copy() const { return {bytes_.begin(), bytes_.end()}; }

 private:
  static constexpr std::size_t page = 64 * KiB;
  std::size_t mapped_;
  std::uint8_t* start_;
  ByteSpan bytes_;
};

TEST_P(Native, HashesStayWithinTheirMemoryAtEveryLength) {
  for (std::size_t length = 0; length <= 130; ++length) {
    const auto algorithm = static_cast<HashAlgorithm>(length % 3);
    const std::size_t keep = 1 + length * 7 % digest_size(algorithm);
    constexpr std::size_t count = 96;
    const AtTheEdge in(random_bytes(count * length, length));
    const AtTheEdge out((Bytes(count * keep)));
    Hasher(algorithm, device(), keep).hash(in.span(), length, out.span());
    ASSERT_EQ(out.copy(), oracle::digests(algorithm, keep, in.span(), length, count)) << length;
  }
}

TEST_P(Native, HashesThatThreadsShareDoNotSpoilEachOther) {
  constexpr std::size_t count = 7001;
  const Bytes in = random_bytes(3 * count);
  Bytes out(count * 17);
  Hasher(HashAlgorithm::sha1, device(), 17).hash(in, 3, out);
  EXPECT_EQ(out, oracle::digests(HashAlgorithm::sha1, 17, in, 3, count));
}

TEST_P(Native, OneLongMessageAmongShortOnesIsRight) {
  std::vector<std::uint64_t> bounds{0};
  for (std::uint64_t i = 0; i < 60; ++i)
    bounds.push_back(bounds.back() + (i == 9 ? 50'000 : 5 * i));
  const AtTheEdge in(random_bytes(bounds.back()));
  for (const auto algorithm : {HashAlgorithm::md5, HashAlgorithm::sha1, HashAlgorithm::sha256}) {
    Bytes out(60 * digest_size(algorithm));
    Hasher(algorithm, device()).hash_mixed(in.span(), bounds, out);
    EXPECT_EQ(out, oracle::digests(algorithm, digest_size(algorithm), in.span(), bounds));
  }
}

TEST_P(Native, CiphersStayWithinTheirMemory) {
  const Bytes key = random_bytes(16);
  for (const std::size_t size : {8, 24, 136, 520, 4104}) {
    const Bytes plain = random_bytes(size);
    const AtTheEdge data(plain);
    DES(key, device()).encrypt_ecb(data.span(), data.span());
    const Bytes once = oracle::des_ecb(key, plain);
    AES(key, device()).ctr(data.span(), key, data.span());
    EXPECT_EQ(data.copy(), oracle::aes_ctr(key, key, once)) << size;
  }
}

TEST_P(Native, LargeOutputsAreRightAtAnyAlignment) {
  if (sanitized && GetParam() != cpu_targets().back()) GTEST_SKIP() << "it is slow there";
  std::size_t size = MiB;
  while (!device::cpu::outgrows_caches(size)) size *= 2;
  const Bytes key = random_bytes(16);
  const Bytes plain = random_bytes(size + 21);
  // The counter's low half wraps in the second piece.
  const Bytes iv{1, 2, 3, 4, 5, 6, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xb0, 0x03};
  const Bytes expected = oracle::aes_ctr(key, iv, plain);
  const Buffer room(device(), plain.size() + 64);
  for (const std::size_t offset : {0, 16, 7}) {
    const Buffer out = room.slice(offset, plain.size());
    AES(key, device()).ctr(Buffer(device(), plain), iv, out);
    EXPECT_TRUE(out.download() == expected) << offset;
  }
  const GF2n field(8, device());
  const GF2nArray secret = field.from_bytes(expected);
  EXPECT_TRUE((field.from_bytes(plain) + secret + secret).to_bytes() == plain);
}

TEST_P(Native, FieldsAreRightAtEachLayout) {
  for (const std::uint64_t n :
       {2, 8, 9, 16, 17, 32, 33, 64, 65, 128, 163, 233, 257, 409, 571, 1279}) {
    expect_products(GF2n(n, device()), 75);
    expect_products(GF2n::ring(n, dense_modulus(n), device()), 11);
  }
  for (const std::uint64_t n : {64 * most_lane_words, 64 * most_lane_words + 1})
    expect_products(GF2n::ring(n, device()), 4);
  expect_every_operation(GF2n(131, device()), 19);
  expect_inverses(GF2n(2203, device()), 1);
}

TEST_P(Native, LongProductsAreRightByEachMethod) {
  const std::size_t k = karatsuba_words;
  for (const auto& [a_words, b_words] : {std::pair<std::size_t, std::size_t>{k - 1, k - 1},
                                         {k, k},
                                         {2 * k + 1, k + 1},
                                         {2 * k + 1, k + 2},
                                         {k, 9 * k},
                                         {255, 255},
                                         {257, 256}}) {
    const Polynomial a = random_polynomial(64 * a_words, 1);
    const Polynomial b = random_polynomial(64 * b_words, 2);
    const Polynomial expected = ntl::product(a, b);
    EXPECT_EQ(Polynomial::from_words(product(a.words(), b.words())), expected) << a_words;
    Words by_transform(a.words().size() + b.words().size());
    multiply_by_transform(a.words(), b.words(), by_transform);
    EXPECT_EQ(Polynomial::from_words(by_transform), expected) << a_words;
  }
}

TEST(Formulas, GiveEveryFunctionOfThreeBits) {
  using device::cpu::Formula;
  const auto gates = [](const auto& self, unsigned table) -> unsigned {
    const auto [gate, left, right] = device::cpu::formulas[table];
    if (gate == Formula::Gate::none) {
      EXPECT_THAT(table, testing::AnyOf(0xf0, 0xcc, 0xaa, 0xff));
      return 0;
    }
    const std::array results{0, left & right, left | right, left ^ right, ~left & right};
    EXPECT_EQ(results[static_cast<std::size_t>(gate)], table);
    return 1 + self(self, left) + self(self, right);
  };
  for (unsigned table = 0; table < 256; ++table) EXPECT_LE(gates(gates, table), 5);
  EXPECT_EQ(gates(gates, 0x96), 2);
  EXPECT_EQ(gates(gates, 0xca), 3);
}

}  // namespace
}  // namespace kerngauge::test
