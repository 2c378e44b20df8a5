// Each kernel on data so small that Oclgrind can follow it, and in buffers with no room to spare.
#include <fmt/format.h>

#include "fakes/fake_device.hpp"
#include "fakes/faulty_kernels.hpp"
#include "ops/cipher.hpp"
#include "ops/hash/hash_kernel.hpp"
#include "support/devices.hpp"
#include "support/oracle.hpp"
#include "support/process.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

using ops::Family;
using ops::Mode;

constexpr std::array algorithms{HashAlgorithm::md5, HashAlgorithm::sha1, HashAlgorithm::sha256};

/// Two warps for more than two tiles, so that one of them strides.
const ops::Shape small_shape{.block = 64, .grid = 1};

Bytes ciphered(const Device& device, Family family, const Bytes& key, Mode mode, const Bytes& in,
               const Counter& counter = {}) {
  const Buffer out(device, in.size());
  ops::Cipher::make(device, family, key, small_shape)
      ->run(mode, counter, Buffer(device, in), out, Stream::default_of(device));
  return out.download();
}

void expect_aes(const Device& device, std::size_t key_bytes, Mode mode) {
  const Bytes key = random_bytes(key_bytes);
  const Bytes plain = random_bytes(16 * 515 + (mode == Mode::ctr ? 7 : 0));
  Counter counter;
  counter.fill(0xff);
  counter[15] = 0x9d;
  const Bytes secret =
      mode == Mode::ctr ? oracle::aes_ctr(key, counter, plain) : oracle::aes_ecb(key, plain);
  const bool back = mode == Mode::decrypt;
  EXPECT_EQ(ciphered(device, Family::aes, key, mode, back ? secret : plain, counter),
            back ? plain : secret)
      << key_bytes << " key bytes, mode " << static_cast<int>(mode);
}

TEST_ON(kernel_devices(), Kernels);

TEST_P(Kernels, FillsStartAndEndAnywhere) {
  Bytes expected(100, 1);
  const Buffer buffer(device(), expected);
  Stream::default_of(device()).fill(buffer.slice(3, 90), 7);
  std::fill_n(&expected[3], 90, 7);
  EXPECT_EQ(buffer.download(), expected);
}

TEST_P(Kernels, AesInEveryMode) {
  for (std::size_t i = 0; i < 9; ++i)
    expect_aes(device(), 16 + 8 * (i / 3), static_cast<Mode>(i % 3));
}

TEST_P(Kernels, AesWithFewerTables) {
  for (const std::size_t i : subset_of(18, 4)) {
    const Device smaller = fake_device(device(), {.properties = [=](DeviceInfo& info) {
                                         info.local_bytes =
                                             std::min(info.local_bytes, (i < 9 ? 32 : 64) * KiB);
                                       }});
    expect_aes(smaller, 16 + 8 * (i % 9 / 3), static_cast<Mode>(i % 3));
  }
}

TEST_P(Kernels, DesWithOneKeyAndThree) {
  const Bytes plain = random_bytes(8UL * 2085);
  for (const Bytes& key : {random_bytes(8), random_bytes(24)}) {
    EXPECT_EQ(ciphered(device(), Family::des, key, Mode::encrypt, plain),
              oracle::des_ecb(key, plain));
  }
}

TEST_P(Kernels, HashesOfEveryLengthUpToThreeBlocks) {
  std::vector<std::uint64_t> bounds{0};
  for (std::uint64_t length = 0; length <= 130; ++length) bounds.push_back(bounds.back() + length);
  const Bytes messages = random_bytes(bounds.back());
  for (const HashAlgorithm algorithm : algorithms) {
    const std::size_t size = digest_size(algorithm);
    const Buffer out(device(), size * (bounds.size() - 1));
    const auto hash = ops::Hash::make(device(), {algorithm, size}, small_shape);
    hash->run({.count = bounds.size() - 1, .bounds = bounds}, Buffer(device(), messages), out,
              Stream::default_of(device()));
    EXPECT_EQ(out.download(), oracle::digests(algorithm, size, messages, bounds));
  }
}

TEST_P(Kernels, HashesSpecialisedOnTheirLength) {
  constexpr std::array<std::size_t, 12> lengths{16, 0, 1, 4, 19, 32, 55, 56, 63, 64, 65, 119};
  constexpr std::size_t count = 70;
  auto cases = subset_of(3 * lengths.size(), 6);
  cases.insert(cases.end(), {0, 1, 2});
  for (const std::size_t i : cases) {
    const HashAlgorithm algorithm = algorithms[i % 3];
    const std::size_t length = lengths[i / 3];
    const std::size_t keep =
        std::array<std::size_t, 4>{digest_size(algorithm), 16, 7, 12}[i / 3 % 4];
    const Bytes messages = random_bytes(length * count);
    const Buffer out(device(), keep * count);
    ops::enqueue_hash({algorithm, keep}, {.count = count, .length = length}, true, small_shape,
                      Buffer(device(), messages), out.slice(0, 0), out,
                      Stream::default_of(device()));
    EXPECT_EQ(out.download(), oracle::digests(algorithm, keep, messages, length, count))
        << "length " << length << ", keep " << keep;
  }
}

/// Run only by the test below, under Oclgrind.
TEST(Race, DISABLED_IsMade) {
  const Buffer out(Device("opencl:0"), 4);
  launch_faulty("races", out, Stream::default_of(out.device()));
  EXPECT_LT(out.download()[0], 2);
}

class Oclgrind : public testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "Oclgrind and ASan both need to be loaded first";
#endif
    if (box_.run("command -v oclgrind").status != 0) GTEST_SKIP() << "oclgrind is not installed";
  }

  /// Its exit status does not show what it finds, so the log is what counts.
  std::string findings(const std::string& filter, unsigned local_bytes,
                       const std::string& build_options = "") {
    const Outcome outcome =
        box_.run(fmt::format("KERNGAUGE_CACHE=cache oclgrind --data-races --log log "
                             "--local-mem-size {} --build-options '{}' "
                             "kerngauge_tests --gtest_also_run_disabled_tests --gtest_filter={}",
                             local_bytes, build_options, filter));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, testing::HasSubstr("[       OK ]"));
    return read_file(box_ / "log");
  }

 private:
  Sandbox box_;
};

TEST_F(Oclgrind, FindsNothingInAnyKernel) { EXPECT_EQ(findings("Kernels.*opencl0", 49152), ""); }

// Optimising and inlining these bring in intrinsics that Oclgrind lacks.
TEST_F(Oclgrind, FindsNothingInGf2n) {
  EXPECT_EQ(findings("Gf2nKernels.*opencl0", 49152, "-cl-opt-disable -Dalways_inline=noinline"),
            "");
}

TEST_F(Oclgrind, FindsNothingInMatricesAndCodes) {
  EXPECT_EQ(findings("MatrixKernels.*opencl0:CodeKernels.*opencl0", 49152,
                     "-cl-opt-disable -Dalways_inline=noinline"),
            "");
}

TEST_F(Oclgrind, FindsNothingInGcmAndBlake3) {
  EXPECT_EQ(findings("GcmKernels.*opencl0:Blake3Kernels.*opencl0", 49152), "");
}

TEST_F(Oclgrind, FindsNothingInTheMachinesSuites) {
  EXPECT_EQ(findings("MachineKernels.*opencl0", 49152), "");
}

TEST_F(Oclgrind, FindsNothingInGroupsAtomicsAndImages) {
  EXPECT_EQ(findings("InsideKernels.*opencl0", 49152), "");
}

TEST_F(Oclgrind, FindsNothingInASoak) {
  for (const char* filter : {"Soak.FindsOneWrong*opencl0", "Soak.Covers*opencl0"})
    EXPECT_EQ(findings(filter, 49152), "");
}

TEST_F(Oclgrind, FindsNothingInMath) { EXPECT_EQ(findings("MathKernels.*opencl0", 49152), ""); }

TEST_F(Oclgrind, FindsNothingInAesWithFourTables) {
  EXPECT_EQ(findings("Kernels.AesInEveryMode/opencl0", 131072), "");
}

TEST_F(Oclgrind, WouldFindARace) {
  EXPECT_THAT(findings("Race.*", 49152), testing::HasSubstr("race"));
}

}  // namespace
}  // namespace kerngauge::test
