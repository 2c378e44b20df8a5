#include <fmt/format.h>

#include <array>

#include "device/cuda/cuda.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/nvml.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/ratings.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::device::cuda {
namespace {

bool has_f16(unsigned compute_capability) { return compute_capability >= 61; }

DeviceInfo describe(int ordinal, int driver_version) {
  int device = 0;
  std::array<char, 256> name{};
  std::array<std::uint8_t, 16> uuid{};
  std::size_t memory_bytes = 0;
  call(&Driver::cuDeviceGet, &device, ordinal);
  call(&Driver::cuDeviceGetName, name.data(), static_cast<int>(name.size()), device);
  // Only the later call tells the MIG instances of one GPU apart.
  call(driver().cuDeviceGetUuid_v2 ? &Driver::cuDeviceGetUuid_v2 : &Driver::cuDeviceGetUuid,
       uuid.data(), device);
  call(&Driver::cuDeviceTotalMem_v2, &memory_bytes, device);
  const auto get = [&](int which) { return static_cast<unsigned>(attribute(device, which)); };

  DeviceInfo info;
  info.id = fmt::format("cuda:{}", ordinal);
  info.name = name.data();
  info.driver = system::trimmed(fmt::format("{} (CUDA {}.{})", nvml::driver_release(),
                                            driver_version / 1000, driver_version % 1000 / 10));
  info.uuid = system::hex(uuid);
  info.api = Api::cuda;
  info.is_gpu = true;
  info.vendor = Vendor::nvidia;
  info.is_integrated = get(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
  // PCIe carries only some of the host's atomic operations.
  info.has_coherent_link =
      !info.is_integrated && get(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) != 0;
  info.compute_capability = 10 * get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                            get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  info.compute_units = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  info.max_block_threads = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  info.clock_hz = 1e3 * get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
  // Two transfers a clock; the clock is in kHz and the width in bits.
  info.memory_bytes_per_s = info.is_integrated
                                ? integrated_memory_rate(info)
                                : 2e3 * get(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                                      get(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  info.memory_bytes = memory_bytes;
  info.max_buffer_bytes = memory_bytes;
  info.cache_bytes = get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  info.local_bytes = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  info.has_f16 = has_f16(info.compute_capability);
  info.has_f64 = info.has_f32_denormals = true;
  std::array<char, 32> address{};
  call(&Driver::cuDeviceGetPCIBusId, address.data(), static_cast<int>(address.size()), device);
  info.pci_address = system::lower_case(address.data());
  return info;
}

}  // namespace

Survey survey() {
  const int status = driver().library ? driver().cuInit(0) : CUDA_ERROR_STUB_LIBRARY;
  if (status == CUDA_ERROR_STUB_LIBRARY) {
    return {
        .problems = {"CUDA: no driver (libcuda.so.1). For an NVIDIA GPU, install NVIDIA's driver"},
        .has_driver = false};
  }
  if (status == CUDA_ERROR_NO_DEVICE) {
    return {
        .problems = {"CUDA: the driver sees no GPU. Check CUDA_VISIBLE_DEVICES and nvidia-smi"}};
  }
  if (status != 0) {
    return {
        .problems = {fmt::format(
            "CUDA: the driver does not start: {}. Check nvidia-smi{}", explain(status),
            system::is_forked()
                ? fmt::format(". If it was started before this process was forked, {}", fork_remedy)
                : "")}};
  }
  int version = 0;
  int count = 0;
  call(&Driver::cuDriverGetVersion, &version);
  call(&Driver::cuDeviceGetCount, &count);
  Survey found;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    DeviceInfo info;
    try {
      info = describe(ordinal, version);
      Nvrtc::choose(info.compute_capability, version).equip(info, version);
      found.devices.push_back(info);
    } catch (const Error& error) {
      found.unusable.push_back(info);
      found.problems.push_back(fmt::format("cuda:{}: {}", ordinal, error.what()));
    }
  }
  return found;
}

DeviceInfo typical_device(unsigned compute_capability) {
  DeviceInfo info;
  info.id = fmt::format("sm_{}", compute_capability);
  info.api = Api::cuda;
  info.is_gpu = true;
  info.vendor = Vendor::nvidia;
  info.compute_capability = compute_capability;
  info.has_f16 = has_f16(compute_capability);
  info.has_f64 = info.has_f32_denormals = true;
  info.cuda_version = 13000;
  info.cache_bytes = 32 * MiB;
  info.compute_units = 128;
  info.max_block_threads = 1024;
  info.memory_bytes = info.max_buffer_bytes = 16 * GiB;
  const auto shared_kib = [=]() -> std::uint64_t {
    if (compute_capability < 70) return 48;
    if (compute_capability < 80) return compute_capability == 75 ? 64 : 96;
    if (compute_capability == 80 || compute_capability == 87) return 163;
    return compute_capability >= 90 && compute_capability < 120 ? 227 : 99;
  };
  info.local_bytes = shared_kib() * KiB;
  return info;
}

}  // namespace kerngauge::device::cuda
