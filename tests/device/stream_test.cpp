#include <thread>

#include "device/backend.hpp"
#include "support/devices.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

using namespace std::chrono_literals;

TEST_ON(all_devices(), Streams);
TEST_ON(kernel_devices(), Queues);

TEST_P(Streams, SlicesAreFilledCopiedAndReadAtAnyOffset) {
  Bytes expected = random_bytes(1001);
  const Buffer buffer(device(), expected);
  const Stream stream(device());
  stream.fill(buffer.slice(3, 10), 7);
  stream.copy(buffer.slice(1, 99), buffer.slice(400, 600).slice(101, 99));
  stream.finish();
  std::fill_n(&expected[3], 10, 7);
  std::copy_n(&expected[1], 99, &expected[501]);
  EXPECT_EQ(buffer.download(), expected);
}

TEST_P(Streams, EmptyBuffersWork) {
  const Buffer empty(device(), Bytes());
  Stream(device()).copy(empty, empty);
  EXPECT_TRUE(empty.download().empty());
  EXPECT_TRUE(PinnedBuffer(device(), 0).bytes().empty());
}

TEST_P(Streams, OneWaitsForAnEventOfAnother) {
  const Bytes data = random_bytes(16 * MiB);
  const PinnedBuffer from(device(), data.size());
  const PinnedBuffer to(device(), data.size());
  std::ranges::copy(data, from.bytes().begin());
  const Buffer buffer(device(), data.size());
  const Stream up(device());
  const Stream down(device());
  const Event start = up.record();
  up.upload(from.bytes(), buffer);
  const Event uploaded = up.record();
  down.wait(uploaded);
  down.download(buffer, to.bytes());
  const Event downloaded = down.record();
  down.finish();
  EXPECT_EQ(Bytes(to.bytes().begin(), to.bytes().end()), data);
  EXPECT_GT(uploaded.since(start), 0s);
  EXPECT_GT(downloaded.since(start), uploaded.since(start));
}

TEST_P(Streams, BadOperandsAreRefusedWithTheirSizes) {
  const Buffer buffer(device(), 100);
  const Stream stream(device());
  EXPECT_THAT([&] { (void)buffer.slice(90, 11); },
              throws<InvalidArgument>("11 bytes at offset 90"));
  EXPECT_THAT([&] { (void)buffer.slice(1, SIZE_MAX); }, throws<InvalidArgument>("does not fit"));
  EXPECT_THAT([&] { buffer.upload(Bytes(99)); },
              throws<InvalidArgument>("99 bytes and the output 100"));
  EXPECT_THAT([&] { stream.copy(buffer.slice(0, 60), buffer.slice(40, 60)); },
              throws<InvalidArgument>("overlap"));
  EXPECT_THAT([&] { Buffer(device(), SIZE_MAX); }, throws<OutOfMemory>("cannot hold"));
}

TEST_P(Queues, ABufferOfAnotherDeviceIsRefused) {
  const Buffer elsewhere(Device("cpu"), 16);
  EXPECT_THAT([&] { Stream(device()).fill(elsewhere, 0); }, throws<InvalidArgument>("is on cpu"));
  EXPECT_THAT([&] { AES(Bytes(16), device()).encrypt_ecb(elsewhere, elsewhere); },
              throws<InvalidArgument>("is on cpu"));
}

TEST_P(Queues, AGateHoldsWorkUntilItIsOpened) {
  const Buffer buffer(device(), Bytes(4, 1));
  const PinnedBuffer seen(device(), 4);
  seen.bytes()[0] = 0;
  const Stream stream(device());
  const auto gate = stream.queue().shut_gate(10s);
  stream.download(buffer, seen.bytes());
  const Event submitted = stream.record();
  std::this_thread::sleep_for(20ms);
  EXPECT_EQ(seen.bytes()[0], 0);
  gate->open();
  stream.finish();
  EXPECT_EQ(seen.bytes()[0], 1);
  EXPECT_FALSE(gate->timed_out());
}

TEST_P(Queues, AGateGivesWayAfterItsTimeout) {
  const Stream stream(device());
  const auto gate = stream.queue().shut_gate(5ms);
  stream.finish();
  EXPECT_TRUE(gate->timed_out());
}

TEST_P(Queues, ACompilersComplaintIsPassedOn) {
  const device::Program broken{
      .entry = "broken", .files = {{"broken.cl", "KG_KERNEL broken() { undeclared_name; }\n"}}};
  EXPECT_THAT([&] { device().backend().kernel(broken); }, throws<DeviceError>("undeclared_name"));
}

TEST(Devices, AnIdOpensOneDeviceInAnyLetterCase) {
  EXPECT_EQ(Device("CPU"), Device("cpu"));
  EXPECT_THAT([] { Device("cuda:99"); }, throws<InvalidArgument>("this machine has"));
}

TEST(Devices, TheDefaultIsAGpuOrElseCpu) {
  const bool has_gpu = std::ranges::any_of(devices(), &DeviceInfo::is_gpu);
  EXPECT_EQ(Device().info().is_gpu, has_gpu);
  EXPECT_EQ(Device().info().id == "cpu", !has_gpu);
}

// Without one, every kernel test would pass by not existing.
TEST(Devices, OneRunsKernels) { EXPECT_THAT(kernel_devices(), testing::Not(testing::IsEmpty())); }

}  // namespace
}  // namespace kerngauge::test
