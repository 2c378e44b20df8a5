// Calls on host memory, which pass through the device in pieces on several streams.
#include "ops/pipeline.hpp"

#include "device/pinned.hpp"
#include "fakes/fake_device.hpp"
#include "ops/cipher.hpp"
#include "support/devices.hpp"
#include "support/oracle.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

TEST_ON(kernel_devices(), Pipelines);

TEST_P(Pipelines, GiveTheSameBytesFromAnyMemoryOnAnyNumberOfStreams) {
  const Bytes key = random_bytes(16);
  const Counter counter{0xff};
  // The last piece is too short to be staged.
  const Bytes plain = random_bytes(5 * MiB + 1001);
  const Bytes secret = oracle::aes_ctr(key, counter, plain);
  const PinnedBuffer pinned(device(), plain.size());
  for (const unsigned streams : {1, 2, 16}) {
    const auto aes = ops::Cipher::make(device(), ops::Family::aes, key, {.streams = streams});
    Bytes pageable(plain.size());
    aes->run(ops::Mode::ctr, counter, plain, pinned.bytes());
    EXPECT_EQ(Bytes(pinned.bytes().begin(), pinned.bytes().end()), secret) << streams;
    aes->run(ops::Mode::ctr, counter, pinned.bytes(), pageable);
    EXPECT_EQ(pageable, plain) << streams;
    aes->run(ops::Mode::ctr, counter, pageable, pageable);
    EXPECT_EQ(pageable, secret) << streams;
  }
}

TEST_P(Pipelines, HashManyPiecesOfMixedMessages) {
  const Bytes messages = random_bytes(6 * MiB);
  std::vector<std::uint64_t> bounds{3};
  while (bounds.back() + 300 < messages.size())
    bounds.push_back(bounds.back() + messages[bounds.size()]);
  Bytes got(16 * (bounds.size() - 1));
  Bytes expected = got;
  Hasher(HashAlgorithm::md5, device()).hash_mixed(messages, bounds, got);
  Hasher(HashAlgorithm::md5, Device("cpu")).hash_mixed(messages, bounds, expected);
  EXPECT_EQ(got, expected);
}

TEST_P(Pipelines, TakeTheSameDeviceMemoryWhateverTheSizeAndOnlyOnce) {
  std::uint64_t allocated = 0;
  const Device counted =
      fake_device(device(), {.on_allocate = [&](std::size_t size) { allocated += size; }});
  ops::Pipeline pipeline(counted);
  const PinnedBuffer data(counted, 200 * MiB);
  const auto pass = [&](std::size_t size) {
    pipeline.run_in_place(4, data.bytes().first(size), data.bytes().first(size), [](auto&&...) {});
  };
  pass(200 * MiB);
  EXPECT_EQ(allocated, 32 * MiB);
  pass(9 * MiB);
  EXPECT_EQ(allocated, 32 * MiB);
  EXPECT_EQ(pipeline.piece_bytes(TiB), 8 * MiB);
}

TEST_P(Pipelines, ComeAfterTheDefaultStreamsWork) {
  const Bytes data = random_bytes(16 * MiB);
  const Buffer there(device(), data);
  const PinnedBuffer here(device(), data.size());
  Bytes out(data.size());
  ops::Pipeline pipeline(device());
  Stream::default_of(device()).download(there, here.bytes());
  pipeline.run_in_place(4, here.bytes().last(MiB), ByteSpan(out).last(MiB), [](auto&&...) {});
  EXPECT_TRUE(std::ranges::equal(ByteSpan(out).last(MiB), ConstByteSpan(data).last(MiB)));
}

TEST_P(Pipelines, HashAMessageLargerThanAPieceAmongOthers) {
  const Bytes messages = random_bytes(ops::Pipeline::most_shared_bytes + 1000);
  const std::vector<std::uint64_t> bounds{0, 100, messages.size() - 100, messages.size()};
  Bytes got(48);
  Bytes expected(48);
  Hasher(HashAlgorithm::md5, device()).hash_mixed(messages, bounds, got);
  Hasher(HashAlgorithm::md5, Device("cpu")).hash_mixed(messages, bounds, expected);
  EXPECT_EQ(got, expected);
}

TEST_P(Pipelines, WorkAgainAfterAPieceFails) {
  ops::Pipeline pipeline(device());
  const Bytes in = random_bytes(6 * MiB);
  Bytes out(in.size());
  const auto fails_late = [](std::uint64_t offset, auto&&...) {
    if (offset == 5 * MiB) throw DeviceError("late");
  };
  EXPECT_THAT([&] { pipeline.run_in_place(4, in, out, fails_late); }, throws<DeviceError>("late"));
  Bytes other(in.size());
  const Bytes left = out;
  pipeline.run_in_place(4, in, other, [](auto&&...) {});
  EXPECT_EQ(other, in);
  EXPECT_EQ(out, left) << "the failed call's pieces must not be delivered later";
}

TEST_P(Pipelines, KnowPinnedMemoryForAsLongAsItLives) {
  std::optional<PinnedBuffer> pinned(std::in_place, device(), 4096);
  const ConstByteSpan bytes = pinned->bytes();
  EXPECT_TRUE(device::is_pinned(device(), bytes.subspan(7)));
  EXPECT_FALSE(device::is_pinned(device(), {bytes.data() + 7, 4096}));
  EXPECT_FALSE(device::is_pinned(Device("cpu"), bytes));
  pinned.reset();
  EXPECT_FALSE(device::is_pinned(device(), bytes));
}

}  // namespace
}  // namespace kerngauge::test
