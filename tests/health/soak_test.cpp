// A soak checks every launch, and not only the last.
#include "fakes/copy_benchmark.hpp"
#include "fakes/fake_device.hpp"
#include "fakes/faulty_checkup.hpp"
#include "suites/soak/soak_suite.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"

namespace kerngauge::test {
namespace {

TEST_ON(all_devices(), Soak);

results::Check after_launches(measure::Workload& workload, const Device& device) {
  const auto stream = Stream::default_of(device);
  for (int i = 0; i < 5; ++i) {
    workload.restore(stream);
    workload.launch(stream);
  }
  return workload.check(stream);
}

/// Of a copy that does `fault` in its place at one launch. The first is the one that the CPU
/// checks.
results::Check soak_of_copy(const Device& device, int launch,
                            const measure::BatchWorkload::Operation& fault) {
  const auto copy = [=, count = std::make_shared<int>()](const Buffer& in, const Buffer& out,
                                                         const Stream& stream) {
    ++*count == launch ? fault(in, out, stream) : copy_well(in, out, stream);
  };
  return after_launches(
      *suites::arithmetic_soak(copy_benchmark("a/b", copy)).prepare(device, {}, 1), device);
}

TEST_P(Soak, OfASoundDeviceIsRight) {
  for (const auto& [name, setting] : {std::pair("soak/fma-f32", "iterations=2"),
                                      {"soak/tensor-f16", "iterations=2"},
                                      {"soak/memory", "bytes=100016"}}) {
    if (device().info().compute_capability == 0 && std::string(name).ends_with("f16")) continue;
    const results::Row row = measured(device(), named(name), {setting});
    EXPECT_EQ(row.status, results::Status::ok) << row.message.value_or("");
    EXPECT_GT(row.check.value().checked, 2 * 100016 / 8);
  }
}

TEST_P(Soak, FindsOneFlippedBitInMemoryAndTellsItsPlace) {
  const results::Check check = after_launches(*memory_that_flips(device(), 1 << 20), device());
  EXPECT_EQ(check.checked, 5 << 17);
  EXPECT_EQ(check.wrong, 1);
  ASSERT_EQ(check.mismatches.size(), 1);
  const results::Mismatch& found = check.mismatches[0];
  EXPECT_EQ(found.input, "byte 8000");
  EXPECT_EQ(std::stoull(found.expected, nullptr, 16) ^ std::stoull(found.got, nullptr, 16), 4);
}

TEST_P(Soak, FindsOneWrongByteInALaunchThatIsNotTheLast) {
  EXPECT_EQ(soak_of_copy(device(), 0, {}).wrong, 0);
  const results::Check check = soak_of_copy(device(), 4, copy_but({1234}));
  EXPECT_EQ(check.wrong, 1);
  EXPECT_EQ(check.mismatches.at(0).input, "byte 1232");
}

TEST_P(Soak, FindsALaunchThatWritesNothing) {
  const results::Check check = soak_of_copy(device(), 4, [](const auto&...) {});
  EXPECT_EQ(check.wrong, copy_bytes / 16 * 2);
  EXPECT_EQ(check.mismatches.size(), 5);
}

TEST_P(Soak, TrustsNoFirstLaunchThatTheCpuHasFoundWrong) {
  EXPECT_EQ(soak_of_copy(device(), 1, copy_but({7})).mismatches.at(0).index, 7);
}

TEST_P(Soak, CoversMemoryInPiecesOfTheLargestBuffer) {
  std::vector<std::size_t> sizes;
  const Device small = fake_device(
      device(), {.properties = [](DeviceInfo& info) { info.max_buffer_bytes = 1 << 17; },
                 .on_allocate = [&](std::size_t size) { sizes.push_back(size); }});
  const results::Check check = after_launches(
      *suites::memory_soak().prepare(small, {{"bytes", std::uint64_t{200'000}}}, 1), small);
  EXPECT_EQ(sizes.size(), 1 + 4);
  EXPECT_EQ(check.checked, 5 * 200'000 / 8);
  EXPECT_EQ(check.wrong, 0);
}

TEST_P(Soak, IsNotPassedByAKernelThatDoesNothing) {
  if (!device::runs_kernels(device().info())) GTEST_SKIP() << "it has no kernel to spoil";
  const auto gut = [](device::Program& program) {
    program.files = {{"idle.cl",
                      "KG_KERNEL churn(KG_GLOBAL u8* a, u64 b, KG_GLOBAL u8* c, u64 d, u64 e, u64 "
                      "f, u64 g, u32 h) {}"}};
  };
  const Device idle = fake_device(device(), {.on_build = gut});
  // No earlier test has left this seed's words in the memory.
  EXPECT_EQ(after_launches(
                *suites::memory_soak().prepare(idle, {{"bytes", std::uint64_t{4096}}}, 777), idle)
                .wrong,
            1);
}

}  // namespace
}  // namespace kerngauge::test
