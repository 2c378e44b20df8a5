#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "support/process.hpp"

namespace {

void set_default(const char* variable, const std::string& value) {
  setenv(variable, value.c_str(), 0);
}

}  // namespace

int main(int argc, char** argv) {
  // The user's own caches are left alone.
  const auto cache = kerngauge::test::program_path("../cache");
  set_default("KERNGAUGE_CACHE", cache / "kernels");
  set_default("POCL_CACHE_DIR", cache / "pocl");
  // PoCL would build each kernel twice: for any launch, to give its binary, and for its own.
  set_default("POCL_WORK_GROUP_SPECIALIZATION", "0");
  const bool full = std::getenv("KERNGAUGE_TEST_FULL") != nullptr;
  set_default("RC_PARAMS", full ? "seed=1 max_success=500" : "seed=1 max_success=50");
  if (const char* nvrtc = NVIDIA_DIR "/lib/libnvrtc.so.13"; std::filesystem::exists(nvrtc)) {
    set_default("KERNGAUGE_NVRTC", nvrtc);
  }
  if (const char* nvcc = NVIDIA_DIR "/bin/nvcc"; std::filesystem::exists(nvcc)) {
    set_default("KERNGAUGE_NVCC", nvcc);
  }
  if (std::filesystem::exists(TEST_PYTHON)) set_default("KERNGAUGE_PYTHON", TEST_PYTHON);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
