// The public classes: chunks, streams, threads, huge data and bad arguments.
#include <future>

#include "fakes/fake_device.hpp"
#include "ops/cipher.hpp"
#include "support/oracle.hpp"
#include "support/placement.hpp"
#include "support/process.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

TEST_ON(all_devices(), Library);

TEST_P(Library, DataLargerThanAnyBufferGoesThroughInChunks) {
  const Device small =
      fake_device(device(), {.properties = [](DeviceInfo& info) { info.max_buffer_bytes = 4096; }});
  const Bytes key = random_bytes(16);
  const Bytes iv(16, 0xff);
  const Bytes data = random_bytes(20'005);
  EXPECT_EQ(AES(key, small).ctr(data, iv), oracle::aes_ctr(key, iv, data));

  const Hasher hasher(HashAlgorithm::sha1, small);
  Bytes digests(20UL * 4001);
  hasher.hash(data, 5, digests);
  EXPECT_EQ(digests, oracle::digests(HashAlgorithm::sha1, 20, data, 5, 4001));
  const std::vector<std::uint64_t> bounds{3, 3, 4000, 4200, 8296, 8297, 12'000, 16'000, 20'005};
  digests.resize(20 * (bounds.size() - 1));
  hasher.hash_mixed(data, bounds, digests);
  EXPECT_EQ(digests, oracle::digests(HashAlgorithm::sha1, 20, data, bounds));
}

TEST_P(Library, ALargeBatchIsRightAlignedOrNot) {
  constexpr std::size_t count = 70'001;
  const Bytes messages = random_bytes(16 * count);
  const Bytes expected = oracle::digests(HashAlgorithm::md5, 16, messages, 16, count);
  const Hasher hasher(HashAlgorithm::md5, device());
  for (const Placement& where : {Placement{.in_offset = 16}, {.in_offset = 4}, {.out_offset = 1}}) {
    EXPECT_EQ(placed(device(), where, messages, expected.size(),
                     [&](const auto& in, const auto& out) { hasher.hash(in, 16, out); }),
              expected);
  }
}

TEST_P(Library, ThreadsShareOneObjectOnStreamsOfTheirOwn) {
  const Bytes key = random_bytes(16);
  const AES aes(key, device());
  const auto all_right = [&](std::uint64_t seed) {
    const Stream stream(device());
    const Bytes iv = random_bytes(16, seed);
    const Bytes plain = random_bytes(3 * MiB + seed, seed);
    const Buffer buffer(device(), plain);
    for (int pass = 0; pass < 3; ++pass) aes.ctr(buffer, iv, buffer, stream);
    stream.finish();
    return buffer.download() == oracle::aes_ctr(key, iv, plain) &&
           aes.ctr(plain, iv) == buffer.download();
  };
  auto other = std::async(std::launch::async, all_right, 1);
  EXPECT_TRUE(all_right(2));
  EXPECT_TRUE(other.get());
}

/// Only the last bytes are compared: they are the ones that a 32-bit index would miss.
TEST_P(Library, DataPastFourGibIsReached) {
  constexpr std::uint64_t size = 4 * GiB + MiB;
  const DeviceInfo info = device().info();
  if (!full_run()) GTEST_SKIP() << "it runs under --full";
  if (info.max_buffer_bytes < size || info.memory_bytes < 3 * size)
    GTEST_SKIP() << "too little memory";
  const Bytes key = random_bytes(16);
  const Bytes tail = random_bytes(8192);
  const Counter iv{1, 2, 3};
  const Bytes tail_in_ctr =
      oracle::aes_ctr(key, ops::advanced(iv, (size - tail.size()) / 16), tail);
  {
    Bytes host(size);
    const ByteSpan end = ByteSpan(host).last(tail.size());
    std::ranges::copy(tail, end.begin());
    AES(key, device()).ctr(host, iv, host);
    EXPECT_TRUE(std::ranges::equal(end, tail_in_ctr));
  }
  const Buffer buffer(device(), size);
  const Buffer end = buffer.slice(size - tail.size(), tail.size());
  const auto end_after = [&](auto operation) {
    end.upload(tail);
    operation();
    return end.download();
  };
  EXPECT_EQ(end_after([&] { Stream::default_of(device()).fill(buffer, 1); }),
            Bytes(tail.size(), 1));
  EXPECT_EQ(end_after([&] { AES(key, device()).ctr(buffer, iv, buffer); }), tail_in_ctr);
  EXPECT_EQ(end_after([&] { AES(key, device()).encrypt_ecb(buffer, buffer); }),
            oracle::aes_ecb(key, tail));
  const Buffer askew = buffer.slice(size - tail.size() + 1, 4096);
  end_after([&] { AES(key, device()).encrypt_ecb(askew, askew); });
  EXPECT_EQ(askew.download(), oracle::aes_ecb(key, std::span(tail).subspan(1, 4096)));
  const ConstByteSpan des_key = std::span(key).first(8);
  EXPECT_EQ(end_after([&] { DES(des_key, device()).encrypt_ecb(buffer, buffer); }),
            oracle::des_ecb(des_key, tail));
  end.upload(tail);
  for (const std::size_t length : {64, 4096}) {
    const Buffer digests(device(), size / length * 16);
    Hasher(HashAlgorithm::md5, device()).hash(buffer, length, digests);
    const Bytes expected =
        oracle::digests(HashAlgorithm::md5, 16, tail, length, tail.size() / length);
    EXPECT_EQ(digests.slice(digests.size() - expected.size(), expected.size()).download(),
              expected);
  }
}

TEST_P(Library, BadCipherArgumentsAreNamedAndNothingIsWritten) {
  const AES aes(Bytes(16), device());
  Bytes memory(64, 7);
  const ByteSpan all(memory);
  EXPECT_THAT([&] { AES(Bytes(20), device()); },
              throws<InvalidArgument>("16, 24 or 32 bytes; this one has 20"));
  EXPECT_THAT([&] { DES(Bytes(7), device()); },
              throws<InvalidArgument>("8, 16 or 24 bytes; this one has 7"));
  EXPECT_THAT([&] { aes.encrypt_ecb(all.first(24), all.last(24)); },
              throws<InvalidArgument>("whole blocks of 16"));
  EXPECT_THAT([&] { aes.decrypt_ecb(all.first(16), all.last(32)); },
              throws<InvalidArgument>("must be equal"));
  EXPECT_THAT([&] { aes.encrypt_ecb(all.first(48), all.last(48)); },
              throws<InvalidArgument>("overlap in part"));
  EXPECT_THAT([&] { aes.ctr(all, Bytes(12), all); }, throws<InvalidArgument>("this one has 12"));
  EXPECT_EQ(memory, Bytes(64, 7));
}

TEST_P(Library, BadHashArgumentsAreNamedAndNothingIsWritten) {
  using Bounds = std::vector<std::uint64_t>;
  const Hasher md5(HashAlgorithm::md5, device());
  const Bytes in(30);
  Bytes out(32, 7);
  EXPECT_THAT([&] { Hasher(HashAlgorithm::sha1, device(), 21); },
              throws<InvalidArgument>("keep 1 to 20"));
  EXPECT_THAT([&] { Hasher(HashAlgorithm::sha1, device(), 0); },
              throws<InvalidArgument>("keep 1 to 20"));
  EXPECT_THAT([&] { hash_many("sha3", {}, device()); }, throws<InvalidArgument>("no hash 'sha3'"));
  EXPECT_THAT([&] { md5.hash(in, 10, out); }, throws<InvalidArgument>("room for 2 digests"));
  EXPECT_THAT([&] { md5.hash(in, 15, ByteSpan(out).first(31)); },
              throws<InvalidArgument>("whole digests"));
  EXPECT_THAT([&] { md5.hash_mixed(in, Bounds{0, 9}, out); },
              throws<InvalidArgument>("takes 3 bounds"));
  EXPECT_THAT([&] { md5.hash_mixed(in, Bounds{0, 9, 8}, out); },
              throws<InvalidArgument>("bounds[2] is 8"));
  EXPECT_THAT([&] { md5.hash_mixed(in, Bounds{0, 9, 31}, out); },
              throws<InvalidArgument>("only 30 bytes"));
  EXPECT_EQ(out, Bytes(32, 7));
}

TEST_P(Library, NothingInGivesNothingOut) {
  EXPECT_TRUE(AES(Bytes(16), device()).ctr({}, Counter{}).empty());
  EXPECT_TRUE(DES(Bytes(8), device()).decrypt_ecb({}).empty());
  EXPECT_TRUE(hash_many("SHA-256", {}, device()).empty());
}

TEST(Example, OfTheLibraryRuns) {
  const Outcome outcome = Sandbox().run("example_library");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr("both ways agree"));
}

}  // namespace
}  // namespace kerngauge::test
