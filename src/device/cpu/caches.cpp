#include "device/cpu/caches.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "system/sizes.hpp"
#include "system/sysfs.hpp"
#include "system/threads.hpp"

namespace kerngauge::device::cpu {
namespace {

/// Linux tells it on most machines. In a sandbox, only the C library may.
std::uint64_t size_at(unsigned level, int name) {
  for (unsigned index = 0;; ++index) {
    const auto folder =
        system::sysfs() / fmt::format("devices/system/cpu/cpu0/cache/index{}", index);
    const auto kib = system::first_in<std::uint64_t>(folder / "size");
    if (!kib) return static_cast<std::uint64_t>(std::max(sysconf(name), 0L));
    if (system::first_in<unsigned>(folder / "level") == level &&
        system::first_in<std::string>(folder / "type") != "Instruction")
      return *kib * KiB;
  }
}

}  // namespace

const Caches& caches() {
  static const Caches sizes{size_at(1, _SC_LEVEL1_DCACHE_SIZE), size_at(2, _SC_LEVEL2_CACHE_SIZE),
                            size_at(3, _SC_LEVEL3_CACHE_SIZE)};
  return sizes;
}

bool outgrows_caches(std::uint64_t bytes) {
  // The input takes as much room again, and other programs have their share of L3.
  return bytes >= 8 * MiB && bytes >= caches().l2 * system::threads_at_hand() &&
         bytes >= caches().l3 / 4;
}

}  // namespace kerngauge::device::cpu
