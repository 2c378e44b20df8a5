// A soak checks every launch, and not only the last.
#include <set>

#include "fakes/copy_benchmark.hpp"
#include "fakes/fake_device.hpp"
#include "fakes/faulty_checkup.hpp"
#include "measure/sampling.hpp"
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
  std::vector<std::pair<std::string, std::string>> soaks{
      {"fma-f32", "iterations=2"},      {"fma-f64", "iterations=1"},
      {"fma-i32", "iterations=1"},      {"memory", "bytes=100016"},
      {"walking-bits", "bytes=100016"}, {"block-moves", "bytes=100032"}};
  if (device::runs_kernels(device().info()))
    soaks.insert(soaks.end(),
                 {{"l2", "bytes=4096"}, {"shared", "iterations=3"}, {"special", "iterations=2"}});
  if (device().info().compute_capability >= 80) soaks.emplace_back("tensor-tf32", "iterations=2");
  for (const auto& [name, setting] : soaks) {
    const results::Row row = measured(device(), named("soak/" + name), {setting});
    EXPECT_EQ(row.status, results::Status::ok) << name << ": " << row.message.value_or("");
    EXPECT_GT(row.check.value().launches, 1) << name;
  }
}

TEST(Pulses, RestForHalfOfTheTimeInStretchesOfManyLengths) {
  std::set<Seconds> longest_rests;
  int resting = 0;
  const auto rest = [](int milliseconds) {
    return measure::rest_at(
        std::chrono::system_clock::time_point(std::chrono::milliseconds(milliseconds)));
  };
  for (int now = 1; now <= 640; ++now) {
    resting += rest(now) > Seconds(0) ? 1 : 0;
    if (rest(now) > rest(now - 1)) longest_rests.insert(rest(now));
  }
  EXPECT_EQ(resting, 320);
  EXPECT_EQ(longest_rests.size(), 5);
}

TEST_P(Soak, FindsOneFlippedBitInMemoryAndTellsItsPlace) {
  // A block move carries the word to the other half, where it is found.
  for (const auto& [soak, words, place] :
       {std::tuple(suites::memory_soak(), 1 << 17, 8000),
        {suites::walking_bits_soak(), 1 << 17, 8000},
        {suites::block_moves_soak(), 1 << 16, 8000 + (1 << 19)}}) {
    const results::Check check =
        after_launches(*memory_that_flips(soak, device(), 1 << 20), device());
    EXPECT_EQ(check.checked, 5 * words) << soak.name;
    EXPECT_EQ(check.wrong, 1);
    const results::Mismatch& found = check.mismatches.at(0);
    EXPECT_EQ(found.input, fmt::format("byte {}", place));
    EXPECT_EQ(std::stoull(found.expected, nullptr, 16) ^ std::stoull(found.got, nullptr, 16), 4);
    EXPECT_EQ(found.address.has_value(), device().info().api != Api::opencl);
  }
}

TEST_P(Soak, FindsAFaultInSharedMemoryOrASpecialFunction) {
  if (!device::runs_kernels(device().info())) GTEST_SKIP() << "it has no kernel to spoil";
  // The first two spoil one bit in one block. The third is wrong everywhere, so no vote shows it.
  for (const auto& [name, from, to] :
       {std::tuple("soak/shared", "quads[i] = quad;",
                   "quad.words[1] |= (u32)(KG_GROUP == 1 && i == 9) << 31; quads[i] = quad;"),
        {"soak/special",
         "sums.words[0] =", "sums.words[2] ^= KG_GROUP == 1 && KG_THREAD == 9; sums.words[0] ="},
        {"soak/special", "{rough_cos(", "{rough_sin("}}) {
    KernelEdit spoil{from, to};
    const results::Row row = measured(fake_device(device(), {.on_build = std::ref(spoil)}),
                                      named(name), {"iterations=4"});
    EXPECT_EQ(row.status, results::Status::wrong) << to;
    EXPECT_EQ(row.check.value().mismatches.at(0).sm.has_value(),
              device().info().vendor == Vendor::nvidia);
  }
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
                      "f, u64 g, u64 h, u32 i) {}"}};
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
