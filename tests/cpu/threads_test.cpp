// How many threads the host's work takes, and how much memory.
#include "system/threads.hpp"

#include <tbb/task_arena.h>

#include <mutex>
#include <set>
#include <thread>

#include "gf2n/agreement.hpp"
#include "support/process.hpp"
#include "system/cgroup.hpp"

namespace kerngauge::test {
namespace {

using testing::HasSubstr;

TEST(Threads, NoMoreWorkThanWereAskedFor) {
  std::mutex mutex;
  std::set<std::thread::id> seen;
  system::on_threads(1, [&] {
    EXPECT_EQ(system::threads_at_hand(), 1);
    system::in_parallel(20, 1, [&](std::uint64_t, std::uint64_t) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const std::scoped_lock lock(mutex);
      seen.insert(std::this_thread::get_id());
    });
  });
  EXPECT_THAT(seen, testing::ElementsAre(std::this_thread::get_id()));
  EXPECT_EQ(system::threads_at_hand(), system::thread_count());
}

TEST(Threads, FollowTheAffinityAndTheQuota) {
  const Sandbox box;
  const std::string list = "kerngauge list md5 -d cpu";
  EXPECT_THAT(box.run("taskset -c " + std::to_string(sched_getcpu()) + " " + list).out,
              HasSubstr("threads=1\n"));
  EXPECT_THAT(
      box.run("mkdir -p fs/cgroup && echo 50000 100000 > fs/cgroup/cpu.max && KERNGAUGE_SYSFS=. " +
              list)
          .out,
      HasSubstr("threads=1\n"));
}

TEST(Threads, AQuotaIsTheTightestAboveTheGroupInEitherVersion) {
  const Sandbox box;
  const auto processors = [&](const std::string& groups) {
    write_file(box / "groups", groups);
    return system::cgroup_processors(box / ".", box / "groups");
  };
  ASSERT_EQ(box.run("mkdir -p job/step cpu/old && echo 250000 100000 > job/cpu.max && "
                    "echo max 100000 > job/step/cpu.max && echo -1 > cpu/cpu.cfs_quota_us && "
                    "echo 100000 | tee cpu/cpu.cfs_period_us > cpu/old/cpu.cfs_period_us && "
                    "echo 400000 > cpu/old/cpu.cfs_quota_us")
                .status,
            0);
  EXPECT_EQ(processors("0::/job/step\n"), 3);
  EXPECT_EQ(processors("5:cpuset:/job\n3:cpu,cpuacct:/old\n0::/\n"), 4);
  EXPECT_EQ(processors("4:cpuset:/old\n0::/elsewhere\n"), std::numeric_limits<unsigned>::max());
}

// An arena wider than the process may use is what a quota leaves.
TEST(Threads, TwoThatFirstUseAFieldTogetherBothFinish) {
  if (sanitized) GTEST_SKIP() << "it is slow there";
  const std::uint64_t n = 1U << 21;
  const GF2n ring = GF2n::ring(n, dense_modulus(n), Device("cpu"));
  const GF2nArray one = ring(random_polynomial(n, 1));
  const GF2nArray many = ring.zeros(std::size_t{2} * system::thread_count()) + one;
  tbb::task_arena wide(static_cast<int>(2 * system::thread_count()), 2);
  Polynomial alone;
  std::thread other([&] { wide.execute([&] { alone = one.square().at(0); }); });
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  const Polynomial among = wide.execute([&] { return many.square().at(1); });
  other.join();
  EXPECT_EQ(alone, among);
}

TEST(Threads, ACallOnAFewBytesStartsNone) {
  const Outcome outcome = Sandbox().run("kerngauge_frugal small");
  EXPECT_EQ(outcome.out, "1 thread\n") << outcome.err;
}

TEST(HostMemory, BeyondInputAndOutputItDoesNotGrowWithThem) {
  if (sanitized) GTEST_SKIP() << "the sanitizer keeps freed memory";
  const Outcome outcome = Sandbox().run("kerngauge_frugal large");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace kerngauge::test
