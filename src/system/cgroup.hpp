// The share of the processor that a container or a batch job is given.
#pragma once

#include "system/sysfs.hpp"

namespace kerngauge::system {

/// The tightest quota on this process's control group and those above it, in processors, rounded
/// up. Without one, the largest number.
unsigned cgroup_processors(const std::filesystem::path& root = sysfs() / "fs/cgroup",
                           const std::filesystem::path& membership = "/proc/self/cgroup");

}  // namespace kerngauge::system
