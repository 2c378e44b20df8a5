// Spreading host work over the processor's threads.
#pragma once

#include <cstdint>
#include <functional>

namespace kerngauge::system {

/// The threads that this process may use.
unsigned thread_count();

/// Calls `work(first, size)` in parallel on pieces of [0, count), each `piece` long but the last.
void in_parallel(std::uint64_t count, std::uint64_t piece,
                 const std::function<void(std::uint64_t first, std::uint64_t size)>& work);

}  // namespace kerngauge::system
