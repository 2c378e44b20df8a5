#include "device/cuda/toolkit.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

namespace kerngauge::device::cuda {
namespace {

std::string& added_folders() {
  const char* const path = std::getenv("KERNGAUGE_NVRTC_PATH");
  static std::string folders = path != nullptr ? path : "";
  return folders;
}

}  // namespace

std::vector<std::string> library_folders(const char* inside) {
  std::vector<std::string> folders{""};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable))
      folders.push_back(fmt::format("{}/{}/", root, inside));
  }
  for (const char* root :
       {"/usr/local/cuda", "/usr/local/cuda-13", "/usr/local/cuda-12", "/opt/cuda"}) {
    folders.push_back(fmt::format("{}/{}/", root, inside));
  }
  std::istringstream added(added_folders());
  for (std::string folder; std::getline(added, folder, ':');) {
    if (!folder.empty()) folders.push_back(folder + "/");
  }
  return folders;
}

void also_search(const std::string& folders) { added_folders() += ":" + folders; }

}  // namespace kerngauge::device::cuda
