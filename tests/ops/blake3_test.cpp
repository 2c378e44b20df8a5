#include <rapidcheck.h>

#include "fakes/fake_device.hpp"
#include "suites/cipher/sealing.hpp"
#include "suites/hash/plain_blake3.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"
#include "support/oracle.hpp"
#include "support/placement.hpp"

namespace kerngauge::test {
namespace {

Bytes plain_digests(ConstByteSpan messages, Hasher::Bounds bounds, std::size_t keep = 32) {
  Bytes digests((bounds.size() - 1) * keep);
  for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
    suites::plain_blake3(messages.subspan(bounds[i], bounds[i + 1] - bounds[i]),
                         ByteSpan(digests).subspan(i * keep, keep));
  }
  return digests;
}

Bytes plain_digest(ConstByteSpan message) {
  return plain_digests(message, std::array<std::uint64_t, 2>{0, message.size()});
}

void expect_mixed(const Device& device, const std::vector<std::size_t>& sizes, std::size_t keep,
                  const Placement& where) {
  std::vector<std::uint64_t> bounds{where.in_offset};
  for (const std::size_t size : sizes) bounds.push_back(bounds.back() + size);
  const Bytes messages = random_bytes(bounds.back());
  const Hasher hasher(HashAlgorithm::blake3, device, keep);
  EXPECT_EQ(placed(device, where, messages, keep * sizes.size(),
                   [&](const auto& in, const auto& out) { hasher.hash_mixed(in, bounds, out); }),
            plain_digests(messages, bounds, keep));
}

TEST_ON(all_targets(), Blake3s);

TEST_P(Blake3s, OfTreesOfEveryShape) {
  std::vector<std::size_t> sizes{
      0, 1, 63, 64, 65, 1023, 256 * KiB, 256 * KiB + 1, 5 * 256 * KiB - 7};
  for (std::size_t chunks = 1; chunks < 70; ++chunks) sizes.push_back(KiB * chunks + chunks % 2);
  expect_mixed(device(), sizes, 32, {});
  expect_mixed(device(), sizes, 7, {.on_device = false, .in_offset = 3});
  for (const std::size_t size : {0, 100, 1025, 3072, 21 * 1024, 600'000}) {
    const Bytes messages = random_bytes(3 * size);
    const Hasher hasher(HashAlgorithm::blake3, device());
    EXPECT_EQ(placed(device(), {.out_offset = 4}, messages, 96,
                     [&](const auto& in, const auto& out) { hasher.hash(in, size, out); }),
              plain_digests(messages, std::array<std::uint64_t, 4>{0, size, 2 * size, 3 * size}));
  }
}

TEST_ON(all_devices(), Digests);

TEST_P(Digests, DoNotDependOnThePieces) {
  const Bytes message = random_bytes(MiB);
  const Buffer on_device(device(), message);
  EXPECT_TRUE(rc::check([&] {
    Blake3 hash(device());
    std::size_t done = 0;
    for (int piece = *rc::gen::inRange(0, 8); piece != 0; --piece) {
      const std::size_t size =
          *rc::gen::inRange<std::size_t>(0, 100) * *rc::gen::element(1, 512, 1024, 1025);
      *rc::gen::arbitrary<bool>() ? hash.update(on_device.slice(done, size))
                                  : hash.update(ConstByteSpan(message).subspan(done, size));
      done += size;
      RC_ASSERT(hash.digest() == plain_digest(ConstByteSpan(message).first(done)));
    }
  }));
}

TEST_P(Digests, OfOneMessageByAnyAlgorithm) {
  const Bytes message = random_bytes(17 * MiB + 3);
  EXPECT_EQ(digest("BLAKE3", message, device()), plain_digest(message));
  EXPECT_EQ(digest("blake3", Buffer(device(), message)), plain_digest(message));
  const Bytes few = random_bytes(99);
  EXPECT_EQ(digest("sha256", few, device()),
            oracle::digests(HashAlgorithm::sha256, 32, few, 99, 1));
  EXPECT_EQ(hash_many("blake3", {few, {}}, device()),
            (std::vector{plain_digest(few), plain_digest({})}));
}

TEST_P(Digests, TheBenchmarksOfBlake3AndGcmFindOneWrongBit) {
  for (const char* name :
       {"hash/blake3", "cipher/aes-128-gcm-encrypt", "cipher/aes-256-gcm-decrypt"}) {
    for (const std::vector<std::string>& sizes :
         {std::vector<std::string>{"bytes=30000"}, {"bytes=30000", "length=3000"}}) {
      const results::Row row = measured(device(), named(name), sizes);
      EXPECT_EQ(row.status, results::Status::ok) << name << row.message.value_or("");
      // In a decryption the last byte is a tag's, so only the verdict can show it.
      const Device faulty = fake_device(device(), {.on_upload = [](Bytes& bytes) {
                                          if (bytes.size() >= 30000) bytes.back() ^= 1;
                                        }});
      const results::Row spoilt = measured(faulty, named(name), sizes);
      EXPECT_EQ(spoilt.status, results::Status::wrong) << name;
      EXPECT_FALSE(spoilt.rate);
    }
  }
}

TEST(LongMessages, AreCheckedInPiecesWhichFindOneWrongBit) {
  const Device cpu("cpu");
  const std::vector<std::string> sizes{"length=8400000", "bytes=16800000"};
  for (const char* name :
       {"hash/blake3", "cipher/aes-128-gcm-encrypt", "cipher/aes-256-gcm-decrypt"}) {
    const results::Row row = measured(cpu, named(name), sizes);
    EXPECT_EQ(row.status, results::Status::ok) << name << row.message.value_or("");
    EXPECT_EQ(row.check.value().checked, 2);
  }
  const suites::Sealing sealing{16, ops::gcm::Direction::seal,
                                suites::MessageSizes({{"bytes", std::uint64_t{8400000}}}), 1};
  const AESGCM gcm(sealing.key(), cpu);
  // The first piece, the last and the tag.
  for (const std::uint64_t at : {5, 8399999, 8400015}) {
    const auto workload = sealing.workload(cpu, [&](const Buffer& in, const Buffer& out,
                                                    const Stream&) {
      gcm.encrypt(sealing.nonces(0, 1), in, {}, out);
      out.slice(at, 1).upload(Bytes{static_cast<std::uint8_t>(out.slice(at, 1).download()[0] ^ 1)});
    });
    workload->launch(Stream::default_of(cpu));
    const results::Check check = workload->check(Stream::default_of(cpu));
    EXPECT_EQ(check.wrong, 1);
    EXPECT_EQ(check.mismatches.at(0).input, "from byte " + std::to_string(at));
  }
}

// The data is so small that Oclgrind can follow it.
TEST_ON(kernel_devices(), Blake3Kernels);

TEST_P(Blake3Kernels, OnMixedLengths) { expect_mixed(device(), {0, 70, 2048, 3000, 6145}, 32, {}); }

}  // namespace
}  // namespace kerngauge::test
