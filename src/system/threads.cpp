#include "system/threads.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace kerngauge::system {

unsigned thread_count() { return static_cast<unsigned>(tbb::info::default_concurrency()); }

void in_parallel(std::uint64_t count, std::uint64_t piece,
                 const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  // A caller that holds a lock must not be handed other callers' pieces while it waits.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::uint64_t{0}, count, piece,
                      [&](std::uint64_t first) { work(first, std::min(piece, count - first)); });
  });
}

}  // namespace kerngauge::system
