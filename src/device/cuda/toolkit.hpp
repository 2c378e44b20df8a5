// Where NVIDIA's libraries other than the driver may lie.
#pragma once

#include <string>
#include <vector>

namespace kerngauge::device::cuda {

/// Each ends in a slash. The first is empty, and stands for the loader's own search. The toolkits'
/// usual places follow, with `inside` after each root, and then the folders that were added.
std::vector<std::string> library_folders(const char* inside);

/// Adds folders, parted by colons. Call it before the first device is opened.
void also_search(const std::string& folders);

}  // namespace kerngauge::device::cuda
