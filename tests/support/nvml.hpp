// Tests on tests/fakes/fake_nvml.cpp. A process loads NVML once, so they run in one of their own.
#pragma once

#include <fmt/format.h>

#include <kerngauge/device.hpp>

#include "support/process.hpp"

namespace kerngauge::test {

inline DeviceInfo nvidia(char uuid_digit, const char* pci_address = "") {
  return {.id = "cuda:0",
          .uuid = std::string(32, uuid_digit),
          .is_gpu = true,
          .compute_capability = 90,
          .pci_address = pci_address};
}

/// The suite's tests are DISABLED_, so that they run in no other way.
inline Outcome run_with_fake_nvml(const char* suite) {
  return Sandbox().run(
      fmt::format("LD_LIBRARY_PATH={}:$LD_LIBRARY_PATH OCL_ICD_VENDORS=. CUDA_VISIBLE_DEVICES= "
                  "kerngauge_tests --gtest_also_run_disabled_tests --gtest_filter='{}.*'",
                  program_path("../lib/fake_nvml").string(), suite));
}

}  // namespace kerngauge::test
