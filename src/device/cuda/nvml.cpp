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
  int status = library ? nvmlInit_v2() : -1;
  bool ready = status == 0;
};

const Nvml& nvml() {
  static const Nvml loaded;
  return loaded;
}

#define KG_THROTTLE(macro, bit, words) std::pair<unsigned, const char*>{bit, words},
constexpr std::array throttles{KG_NVML_THROTTLES(KG_THROTTLE)};

KG_NVML_CONSTANTS(KG_CONSTANT)

/// The last argument of `function`.
template <class Raw = unsigned>
std::optional<Raw> answer(const auto& function, Handle gpu, auto... arguments) {
  Raw raw{};
  if (gpu == nullptr || !function || function(gpu, arguments..., &raw) != 0) return std::nullopt;
  return raw;
}

template <class Raw = unsigned>
std::optional<double> reading(double scale, const auto& function, Handle gpu, auto... arguments) {
  const auto raw = answer<Raw>(function, gpu, arguments...);
  return raw ? std::optional(scale * static_cast<double>(*raw)) : std::nullopt;
}

Handle find(const DeviceInfo& device) {
  Handle handle = nullptr;
  if (const std::string& uuid = device.uuid; uuid.size() == 32) {
    const auto knows = [&](const char* kind) {
      const auto name = fmt::format("{}-{}-{}-{}-{}-{}", kind, uuid.substr(0, 8), uuid.substr(8, 4),
                                    uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
      return nvml().nvmlDeviceGetHandleByUUID(name.c_str(), &handle) == 0;
    };
    if (knows("GPU")) return handle;
    if (knows("MIG") && nvml().nvmlDeviceGetDeviceHandleFromMigDeviceHandle(handle, &handle) == 0)
      return handle;
  }
  const bool found = !device.pci_address.empty() && nvml().nvmlDeviceGetHandleByPciBusId_v2(
                                                        device.pci_address.c_str(), &handle) == 0;
  return found ? handle : nullptr;
}

}  // namespace

std::string driver_release() {
  std::array<char, 80> text{};
  if (nvml().ready) nvml().nvmlSystemGetDriverVersion(text.data(), text.size());
  return text.data();
}

Gpu::Gpu(const DeviceInfo& device) : handle_(nvml().ready ? find(device) : nullptr) {
  if (!nvml().library) {
    failure_ = nvml().library.failure();
  } else if (!nvml().ready) {
    failure_ = fmt::format("NVML does not start: {}", nvml().nvmlErrorString(nvml().status));
  } else if (handle_ == nullptr) {
    failure_ = "NVML has no GPU of that UUID or PCI address";
  }
}

std::optional<double> Gpu::joules() const {
  return reading<unsigned long long>(1e-3, nvml().nvmlDeviceGetTotalEnergyConsumption, handle_);
}

std::optional<double> Gpu::watts() const {
  cuda::NvmlField field{.id = KG_NVML_POWER_INSTANT};
  const auto& get = nvml().nvmlDeviceGetFieldValues;
  if (handle_ != nullptr && get && get(handle_, 1, &field) == 0 && field.status == 0)
    return 1e-3 * field.value;
  return reading(1e-3, nvml().nvmlDeviceGetPowerUsage, handle_);
}

std::optional<double> Gpu::power_cap_watts() const {
  return reading(1e-3, nvml().nvmlDeviceGetEnforcedPowerLimit, handle_);
}

std::optional<double> Gpu::default_power_cap_watts() const {
  return reading(1e-3, nvml().nvmlDeviceGetPowerManagementDefaultLimit, handle_);
}

std::optional<unsigned> Gpu::pcie_generation_now() const {
  return answer(nvml().nvmlDeviceGetCurrPcieLinkGeneration, handle_);
}

std::optional<unsigned> Gpu::most_pcie_lanes() const {
  return answer(nvml().nvmlDeviceGetMaxPcieLinkWidth, handle_);
}

std::optional<std::uint64_t> Gpu::free_bytes() const {
  const auto memory = answer<cuda::NvmlMemory>(nvml().nvmlDeviceGetMemoryInfo, handle_);
  return memory ? std::optional<std::uint64_t>(memory->free) : std::nullopt;
}

MemoryFaults Gpu::memory_faults() const {
  const auto errors = [&](int kind) {
    return answer<unsigned long long>(nvml().nvmlDeviceGetTotalEccErrors, handle_, kind,
                                      NVML_VOLATILE_ECC);
  };
  MemoryFaults faults{errors(NVML_MEMORY_ERROR_TYPE_CORRECTED),
                      errors(NVML_MEMORY_ERROR_TYPE_UNCORRECTED)};
  std::array<unsigned, 2> rows{};
  unsigned pending = 0;
  if (const auto failed =
          answer(nvml().nvmlDeviceGetRemappedRows, handle_, rows.data(), &rows[1], &pending)) {
    faults.remapping_pending = pending != 0;
    faults.remapping_failed = *failed != 0;
  }
  return faults;
}

std::optional<double> Gpu::celsius() const {
  return reading(1, nvml().nvmlDeviceGetTemperature, handle_, NVML_TEMPERATURE_GPU);
}

std::optional<double> Gpu::clock_hz() const {
  return reading(1e6, nvml().nvmlDeviceGetClockInfo, handle_, NVML_CLOCK_SM);
}

std::optional<double> Gpu::memory_clock_hz() const {
  return reading(1e6, nvml().nvmlDeviceGetClockInfo, handle_, NVML_CLOCK_MEM);
}

std::optional<unsigned> Gpu::processes() const {
  unsigned all = 0;
  for (const auto& list : {nvml().nvmlDeviceGetComputeRunningProcesses_v3,
                           nvml().nvmlDeviceGetGraphicsRunningProcesses_v3}) {
    unsigned count = 0;
    const int status = handle_ != nullptr && list ? list(handle_, &count, nullptr) : -1;
    if (status != 0 && status != NVML_ERROR_INSUFFICIENT_SIZE) return std::nullopt;
    all += count;
  }
  return all;
}

bool Gpu::is_partitioned() const {
  unsigned now = 0;
  unsigned pending = 0;
  const auto& get = nvml().nvmlDeviceGetMigMode;
  return handle_ != nullptr && get && get(handle_, &now, &pending) == 0 && now != 0;
}

std::pair<unsigned, unsigned> Gpu::pcie_link() const {
  const auto generation = answer(nvml().nvmlDeviceGetMaxPcieLinkGeneration, handle_);
  const auto lanes = answer(nvml().nvmlDeviceGetCurrPcieLinkWidth, handle_);
  return generation && lanes ? std::pair(*generation, *lanes) : std::pair(0U, 0U);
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
