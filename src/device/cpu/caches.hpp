// The sizes of the processor's caches.
#pragma once

#include <cstdint>

namespace kerngauge::device::cpu {

/// Of one data cache at each level, in bytes; 0 where the system tells of none.
struct Caches {
  std::uint64_t l1 = 0;
  std::uint64_t l2 = 0;
  std::uint64_t l3 = 0;
};

const Caches& caches();

/// Whether an output of this size is better written past the caches.
bool outgrows_caches(std::uint64_t bytes);

}  // namespace kerngauge::device::cpu
