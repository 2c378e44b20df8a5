#include "system/threads.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "system/cgroup.hpp"
#include "system/forks.hpp"

namespace kerngauge::system {
namespace {

/// A child may inherit TBB's locks while its workers hold them, so there all work runs on one
/// thread.
ThreadedStart tbb_start;

unsigned arena_threads() {
  if (tbb_start.was_before_a_fork()) return 1;
  return static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
}

}  // namespace

unsigned thread_count() {
  // oneTBB follows the affinity, but knows nothing of quotas.
  static const unsigned count =
      std::min(static_cast<unsigned>(tbb::info::default_concurrency()), cgroup_processors());
  return count;
}

unsigned threads_at_hand() { return std::min(arena_threads(), thread_count()); }

void in_parallel(std::uint64_t count, std::uint64_t piece,
                 const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  if (count <= piece || tbb_start.was_before_a_fork()) {
    for (std::uint64_t first = 0; first < count; first += piece)
      work(first, std::min(piece, count - first));
    return;
  }
  tbb_start.note();
  // A caller that holds a lock must not be handed other callers' pieces while it waits.
  const auto share_out = [&] {
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::uint64_t{0}, count, piece,
                        [&](std::uint64_t first) { work(first, std::min(piece, count - first)); });
    });
  };
  if (arena_threads() <= thread_count()) return share_out();
  // Never destroyed, so that a static object's destructor may still call the library.
  static auto& within_quota = *new tbb::task_arena(static_cast<int>(thread_count()));
  within_quota.execute(share_out);
}

void in_turns(std::uint64_t count, const std::function<void(std::uint64_t)>& work) {
  std::atomic<std::uint64_t> next = 0;
  in_parallel(std::min<std::uint64_t>(count, threads_at_hand()), 1, [&](auto... /*piece*/) {
    for (std::uint64_t i = next++; i < count; i = next++) work(i);
  });
}

void on_threads(unsigned threads, const std::function<void()>& action) {
  if (threads >= threads_at_hand()) return action();
  tbb_start.note();
  tbb::task_arena(static_cast<int>(threads)).execute(action);
}

}  // namespace kerngauge::system
