#include <isa-l/erasure_code.h>
#include <rapidcheck.h>

#include <numeric>
#include <random>
#include <thread>

#include "fakes/fake_device.hpp"
#include "suites/code/parity.hpp"
#include "support/devices.hpp"
#include "support/placement.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::test {
namespace {

using enum ReedSolomon::Matrix;
using Lost = std::vector<std::size_t>;

/// Backblaze's matrix is that of the powers r^c, times the inverse of its top square.
void parity_by_vandermonde(std::size_t k, std::size_t m, ByteSpan shards) {
  Bytes powers((k + m) * k, 1);
  for (std::size_t i = 0; i < powers.size(); ++i) {
    if (i % k != 0) powers[i] = gf_mul(powers[i - 1], static_cast<std::uint8_t>(i / k));
  }
  Bytes inverse(k * k);
  ASSERT_EQ(gf_invert_matrix(Bytes(powers).data(), inverse.data(), static_cast<int>(k)), 0);
  const std::size_t length = shards.size() / (k + m);
  std::ranges::fill(shards.subspan(k * length), 0);
  for (std::size_t row = k; row < k + m; ++row) {
    for (std::size_t source = 0; source < k; ++source) {
      std::uint8_t factor = 0;
      for (std::size_t c = 0; c < k; ++c)
        factor ^= gf_mul(powers[row * k + c], inverse[c * k + source]);
      for (std::size_t at = 0; at < length; ++at)
        shards[row * length + at] ^= gf_mul(factor, shards[source * length + at]);
    }
  }
}

/// Random data, and its parity by a reference.
Bytes right_shards(const ReedSolomon& code, std::size_t length) {
  Bytes shards = random_bytes((code.k() + code.m()) * length);
  const auto reference = code.matrix() == vandermonde ? parity_by_vandermonde
                         : code.k() + code.m() <= 256 ? suites::code::parity_by_isal
                                                      : suites::code::parity_by_formula;
  reference(code.k(), code.m(), shards);
  return shards;
}

Lost some_shards(const ReedSolomon& code, std::size_t count, std::uint64_t seed) {
  Lost all(code.k() + code.m());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::shuffle(all, std::mt19937_64(seed));
  all.resize(count);
  return all;
}

Bytes repaired(const ReedSolomon& code, Bytes shards, const Lost& lost, Placement where = {}) {
  const std::size_t length = shards.size() / (code.k() + code.m());
  for (const std::size_t shard : lost) std::fill_n(&shards[shard * length], length, 0x5a);
  where.in_place = true;
  return placed(code.device(), where, shards, shards.size(),
                [&](const auto& /*in*/, const auto& all) { code.repair(all, lost); });
}

void expect_code(const ReedSolomon& code, std::size_t length, const Placement& where = {}) {
  SCOPED_TRACE(testing::Message() << code.k() << " + " << code.m() << " shards of " << length);
  const Bytes shards = right_shards(code, length);
  const ConstByteSpan data = ConstByteSpan(shards).first(code.k() * length);
  const Bytes parity = placed(code.device(), where, data, code.m() * length,
                              [&](const auto& in, const auto& out) { code.encode(in, out); });
  EXPECT_TRUE(std::ranges::equal(parity, ConstByteSpan(shards).subspan(data.size())));
  for (const std::size_t count : {code.m(), (code.m() + 2) / 3})
    EXPECT_TRUE(repaired(code, shards, some_shards(code, count, length), where) == shards) << count;
}

TEST_ON(all_targets(), Codes);

TEST_P(Codes, GiveTheBytesOfIsalAndOfBackblaze) {
  for (const ReedSolomon::Matrix matrix : {cauchy, vandermonde}) {
    for (const auto& [k, m] :
         {std::pair(10, 4), {1, 1}, {3, 2}, {17, 3}, {33, 9}, {255, 1}, {2, 254}, {128, 128}})
      expect_code(ReedSolomon(k, m, matrix, device()), k * m > 1000 ? 48 : 1168);
  }
}

TEST_P(Codes, TakeShardsOfAnyLengthAtAnyAddress) {
  const ReedSolomon code(5, 3, cauchy, device());
  for (const std::size_t length : {1, 15, 16, 17, 127, 1023, 1025, 4096, 4111, 9000}) {
    expect_code(code, length);
    expect_code(code, length, {.in_offset = 5, .out_offset = 14});
    expect_code(code, length, {.on_device = false, .in_offset = 1});
  }
  EXPECT_EQ(code.encode(Bytes()), Bytes());
  EXPECT_TRUE(code.verify(Buffer(device(), 0)));
}

TEST_P(Codes, OfManyShardsFollowTheirFormula) {
  for (const auto& [k, m] :
       {std::pair(256, 1), {1, 256}, {256, 256}, {200, 57}, {1000, 24}, {30, 700}, {513, 257}})
    expect_code(ReedSolomon(k, m, cauchy, device()), 130);
  const ReedSolomon code(250, 10, cauchy, device());
  for (const std::size_t length : {2, 64, 1024, 4098}) {
    expect_code(code, length, {.in_offset = length % 3, .out_offset = length % 3 * 7});
    expect_code(code, length, {.on_device = false});
  }
}

// In the second, data and parity share a block of every transform.
TEST_P(Codes, GoUpTo65536Shards) {
  expect_code(ReedSolomon(65533, 3, cauchy, device()), 2);
  const ReedSolomon code(40001, 25535, cauchy, device());
  Bytes shards = random_bytes(2 * 65536);
  code.encode(ConstByteSpan(shards).first(2 * code.k()), ByteSpan(shards).subspan(2 * code.k()));
  // A parity shard does not depend on how many there are.
  const Bytes few = right_shards(ReedSolomon(code.k(), 5, cauchy, device()), 2);
  EXPECT_TRUE(std::ranges::equal(few, ConstByteSpan(shards).first(few.size())));
  EXPECT_TRUE(repaired(code, shards, some_shards(code, code.m(), 1)) == shards);
}

// These bytes are what users have stored, so they must never change.
TEST_P(Codes, WriteTheStoredFormats) {
  Bytes data(1200);
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = static_cast<std::uint8_t>(i * i / 7 + i);
  EXPECT_EQ(system::hex(ReedSolomon(300, 3, cauchy, device()).encode(data)),
            "6e23b7bd4faafe36df625865");
  EXPECT_EQ(system::hex(ReedSolomon(5, 3, cauchy, device()).encode(ConstByteSpan(data).first(20))),
            "9556f61ebb83e389eb11ac7a");
  EXPECT_EQ(ReedSolomon(5, 5, vandermonde, device()).encode(Bytes{0, 1, 4, 5, 2, 3, 6, 7, 8, 9}),
            (Bytes{12, 13, 10, 11, 14, 15, 90, 91, 94, 95}));
}

TEST_ON(all_devices(), CodeCalls);

TEST_P(CodeCalls, RepairEveryPatternOfASmallCode) {
  for (const ReedSolomon::Matrix matrix : {cauchy, vandermonde}) {
    const ReedSolomon code(4, 3, matrix, device());
    const Bytes shards = right_shards(code, 32);
    for (unsigned pattern = 0; pattern < 128; ++pattern) {
      Lost lost;
      for (std::size_t shard = 0; shard < 7; ++shard) {
        if ((pattern >> shard & 1) != 0) lost.push_back(shard);
      }
      if (lost.size() > 3) continue;
      EXPECT_EQ(repaired(code, shards, lost), shards) << pattern;
    }
  }
}

TEST_P(CodeCalls, RepairWhateverIsLost) {
  EXPECT_TRUE(rc::check([&] {
    const auto k = *rc::gen::inRange<std::size_t>(1, 600);
    const auto m = *rc::gen::inRange<std::size_t>(1, 300);
    const ReedSolomon code(k, m, cauchy, device());
    const Bytes shards = right_shards(code, 2 * *rc::gen::inRange<std::size_t>(1, 12));
    const Lost lost = some_shards(code, *rc::gen::inRange<std::size_t>(0, m + 1), k);
    RC_ASSERT(repaired(code, shards, lost) == shards);
  }));
}

TEST_P(CodeCalls, VerifyNoticesAnyOneBit) {
  for (const std::size_t k : {10, 300}) {
    const ReedSolomon code(k, 4, cauchy, device());
    Bytes shards = right_shards(code, 102);
    EXPECT_TRUE(code.verify(shards));
    EXPECT_TRUE(code.verify(Buffer(device(), shards)));
    for (const std::size_t at : {std::size_t{0}, 102 * k, shards.size() - 1}) {
      shards[at] ^= 0x80;
      EXPECT_FALSE(code.verify(shards)) << at;
      EXPECT_FALSE(code.verify(Buffer(device(), shards))) << at;
      shards[at] ^= 0x80;
    }
  }
}

// These take several strips on their way through a device, and go past a processor's caches.
TEST_P(CodeCalls, TakeLargeShardsInHostMemory) {
  expect_code(ReedSolomon(6, 3, cauchy, device()), 3 * MiB + 64, {.on_device = false});
  expect_code(ReedSolomon(260, 2, cauchy, device()), 12 * KiB + 2, {.on_device = false});
}

TEST_P(CodeCalls, AWideCodeWorksInStripsWhereMemoryIsShort) {
  const Device small = fake_device(
      device(), {.properties = [](DeviceInfo& info) { info.max_buffer_bytes = 700 * KiB; }});
  const ReedSolomon code(130, 130, cauchy, small);
  const Bytes shards = right_shards(code, 2500);
  const Buffer all(small, shards);
  const Lost lost = some_shards(code, 130, 1);
  for (const std::size_t shard : lost)
    Stream::default_of(small).fill(all.slice(2500 * shard, 2500), 0);
  code.repair(all, lost);
  EXPECT_TRUE(all.download() == shards);
}

TEST_P(CodeCalls, ServeSeveralThreadsAndStreams) {
  const ReedSolomon code(300, 20, cauchy, device());
  const Bytes shards = right_shards(code, 64);
  std::vector<std::jthread> threads;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    threads.emplace_back([&, seed] {
      const Lost lost = some_shards(code, 20, seed);
      const Stream stream(device());
      const Buffer all(device(), shards);
      for (const std::size_t shard : lost) stream.fill(all.slice(64 * shard, 64), 0);
      code.repair(all, lost, stream);
      stream.finish();
      EXPECT_TRUE(all.download() == shards);
    });
  }
}

// The stream may be another library's, which destroys it.
TEST_P(CodeCalls, KeepNoStreamAfterTheCall) {
  const ReedSolomon code(300, 20, cauchy, device());
  const Bytes shards = right_shards(code, 64);
  const Buffer all(device(), shards);
  for (int turn = 0; turn < 2; ++turn) {
    const auto queue = device().backend().make_queue();
    code.repair(all, {1, 2}, Stream(device(), queue));
    EXPECT_EQ(queue.use_count(), 1);
  }
  code.repair(all, {3});
  EXPECT_TRUE(all.download() == shards);
}

TEST_P(CodeCalls, BadInputIsRefusedAndNothingIsWritten) {
  const auto making = [&](std::size_t k, std::size_t m, ReedSolomon::Matrix matrix) {
    return [=] { ReedSolomon(k, m, matrix, device()); };
  };
  EXPECT_THAT(making(0, 4, cauchy), throws<InvalidArgument>("at least 1 data shard"));
  EXPECT_THAT(making(65536, 1, cauchy), throws<InvalidArgument>("at most 65536"));
  EXPECT_THAT(making(2, SIZE_MAX, cauchy), throws<InvalidArgument>("at most 65536"));
  EXPECT_THAT(making(200, 57, vandermonde), throws<InvalidArgument>("up to 256 shards"));
  const ReedSolomon code(3, 2, cauchy, device());
  const Bytes before = random_bytes(50);
  Bytes host = before;
  const ByteSpan all(host);
  const Buffer buffer(device(), host);
  const std::vector uneven{all.first(10), all.subspan(10, 10), all.subspan(20, 9),
                           all.subspan(30, 10), all.subspan(40, 10)};
  // A repair of shard 0 has no need to read shard 4.
  const std::vector doubled{all.last(10), all.subspan(10, 10), all.subspan(20, 10),
                            all.subspan(30, 10), all.last(10)};
  const std::vector<std::pair<std::function<void()>, const char*>> calls{
      {[&] { code.repair(doubled, {0}); }, "overlaps"},
      {[&] { code.repair(all, {0, 1, 4}); }, "too few shards"},
      {[&] { code.repair(buffer, {0, 1, 4}); }, "too few shards"},
      {[&] { code.repair(buffer, {5}); }, "no shard 5"},
      {[&] { code.repair(all.first(49), {0}); }, "not 5 shards of equal length"},
      {[&] { code.repair(uneven, {0}); }, "number 2 has 9"},
      {[&] { code.repair(std::span(uneven).first(4), {0}); }, "takes 5 shards, not 4"},
      {[&] { code.encode(all.first(30), all.subspan(29, 20)); }, "overlaps"},
      {[&] { code.encode(buffer.slice(0, 30), buffer.slice(29, 20)); }, "overlaps"},
      {[&] { code.encode(buffer.slice(0, 30), buffer.slice(30, 18)); }, "take 20 bytes, not 18"},
      {[&] { std::ignore = ReedSolomon(256, 1, cauchy, device()).encode(Bytes(768)); }, "pairs"}};
  for (const auto& [call, words] : calls) EXPECT_THAT(call, throws<InvalidArgument>(words));
  EXPECT_EQ(host, before);
  EXPECT_EQ(buffer.download(), before);
}

// The data is so small that Oclgrind can follow it.
TEST_ON(kernel_devices(), CodeKernels);

TEST_P(CodeKernels, ANewPatternOfLossesCompilesNothing) {
  for (const auto& [k, length] : {std::pair(35, 1040), {5, 1031}, {254, 6}}) {
    int builds = 0;
    const ReedSolomon code(
        k, 5, cauchy, fake_device(device(), {.on_build = [&](auto& /*program*/) { ++builds; }}));
    const Bytes shards = right_shards(code, length);
    const Buffer all(code.device(), shards);
    code.encode(all.slice(0, k * length), all.slice(k * length, 5 * length));
    EXPECT_NE(std::exchange(builds, 0), 0);
    for (const Lost& lost : {Lost{2}, some_shards(code, 5, 1)}) {
      for (const std::size_t shard : lost) all.slice(shard * length, length).upload(Bytes(length));
      code.repair(all, lost);
    }
    EXPECT_TRUE(all.download() == shards);
    EXPECT_EQ(builds, 0);
  }
}

}  // namespace
}  // namespace kerngauge::test
