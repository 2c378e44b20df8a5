#include "system/memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "system/sizes.hpp"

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

}  // namespace kerngauge::system
