// Spreading host work over the processor's threads.
#pragma once

#include <cstdint>
#include <functional>

namespace kerngauge::system {

/// The threads that this process may use, by its affinity and its control group's quota.
unsigned thread_count();

/// How many of them `in_parallel` would use here.
unsigned threads_at_hand();

/// Calls `work(first, size)` in parallel on pieces of [0, count), each `piece` long but the last.
/// One piece runs on the caller's thread, and starts no other.
void in_parallel(std::uint64_t count, std::uint64_t piece,
                 const std::function<void(std::uint64_t first, std::uint64_t size)>& work);

/// Calls `work(i)` in parallel for each i under `count`. A free thread takes the lowest that is
/// left, which suits long jobs of uneven length.
void in_turns(std::uint64_t count, const std::function<void(std::uint64_t i)>& work);

/// Calls `action`, within which `in_parallel` uses no more threads than these.
void on_threads(unsigned threads, const std::function<void()>& action);

}  // namespace kerngauge::system
