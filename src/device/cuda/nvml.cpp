#include "device/cuda/nvml.hpp"

#include <fmt/format.h>

#include <array>

#include "system/shared_library.hpp"

namespace kerngauge::device::nvml {
namespace {

using cuda::Handle;

struct Nvml {
  system::SharedLibrary library{"libnvidia-ml.so.1"};
  KG_NVML_FUNCTIONS(KG_ENTRY_POINT)
  bool ready = library && nvmlInit_v2() == 0;
};

const Nvml& nvml() {
  static const Nvml loaded;
  return loaded;
}

#define KG_THROTTLE(macro, bit, words) std::pair<unsigned, const char*>{bit, words},
constexpr std::array throttles{KG_NVML_THROTTLES(KG_THROTTLE)};

}  // namespace

std::string driver_release() {
  std::array<char, 80> text{};
  if (nvml().ready) nvml().nvmlSystemGetDriverVersion(text.data(), text.size());
  return text.data();
}

Gpu::Gpu(const std::string& uuid) {
  if (uuid.size() != 32 || !nvml().ready) return;
  const auto name = fmt::format("GPU-{}-{}-{}-{}-{}", uuid.substr(0, 8), uuid.substr(8, 4),
                                uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
  if (nvml().nvmlDeviceGetHandleByUUID(name.c_str(), &handle_) != 0) handle_ = nullptr;
}

std::pair<unsigned, unsigned> Gpu::pcie_link() const {
  unsigned generation = 0;
  unsigned lanes = 0;
  const bool told = handle_ != nullptr &&
                    nvml().nvmlDeviceGetMaxPcieLinkGeneration(handle_, &generation) == 0 &&
                    nvml().nvmlDeviceGetCurrPcieLinkWidth(handle_, &lanes) == 0;
  return told ? std::pair(generation, lanes) : std::pair(0U, 0U);
}

std::vector<std::string> Gpu::throttle_causes() const {
  if (handle_ == nullptr) return {};
  const auto& read = nvml().nvmlDeviceGetCurrentClocksEventReasons
                         ? nvml().nvmlDeviceGetCurrentClocksEventReasons
                         : nvml().nvmlDeviceGetCurrentClocksThrottleReasons;
  unsigned long long reasons = 0;
  if (read(handle_, &reasons) != 0) return {};
  std::vector<std::string> causes;
  for (const auto& [bit, words] : throttles) {
    if ((reasons & bit) != 0) causes.emplace_back(words);
  }
  return causes;
}

}  // namespace kerngauge::device::nvml
