#include "system/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <kerngauge/error.hpp>
#include <limits>
#include <string>

#include "system/sizes.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace kerngauge::system {

std::uint64_t available_memory() {
  std::uint64_t room = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t number = 0;
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (word == "MemAvailable:" && meminfo >> number) room = number * KiB;
  }
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> number) room = std::min(room, number);
  return room;
}

// Aligned by hand: glibc's aligned_alloc trims a block, so once freed it is too small for the next
// of its size. Each result of `a + b` in a loop then gets new pages, at many times the sum's cost.
std::shared_ptr<std::uint8_t> host_bytes(std::size_t size) {
  constexpr std::size_t line = 64;
  constexpr std::size_t page = 4 * KiB;
  constexpr std::size_t huge_page = 2 * MiB;
  const bool large = size >= 2 * huge_page;
  // Loads stall behind stores to an output that starts a little further into its page.
  const std::size_t alignment = large ? huge_page : size >= 4 * page ? page : line;
  const std::size_t used = round_up(size, large ? huge_page : line);
  std::size_t room = used + alignment;
  void* const block = std::malloc(room);
  if (block == nullptr) throw OutOfMemory(fmt::format("cpu cannot allocate {} bytes", size));
  void* data = block;
  std::align(alignment, used, data, room);
  if (large) madvise(data, used, MADV_HUGEPAGE);  // A refusal only costs speed.
#ifdef __SANITIZE_ADDRESS__
  ASAN_POISON_MEMORY_REGION(block, used + alignment);
  ASAN_UNPOISON_MEMORY_REGION(data, used);
#endif
  return {static_cast<std::uint8_t*>(data), [block](void* /*data*/) { std::free(block); }};
}

}  // namespace kerngauge::system
