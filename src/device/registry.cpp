#include "device/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <kerngauge/error.hpp>

#include "device/cpu/cpu.hpp"
#include "device/cuda/cuda.hpp"
#include "device/driver_start.hpp"
#include "device/opencl/opencl.hpp"
#include "system/text.hpp"

namespace kerngauge::device {
namespace {

/// NVIDIA's OpenCL hides the memory's speed and calls L1 its cache; CUDA knows both.
Survey completed_from_cuda(Survey opencl) {
  for (DeviceInfo& view : opencl.devices) {
    if (view.compute_capability == 0 || view.uuid.empty()) continue;
    const Survey& cuda = survey(Api::cuda);
    for (const auto* twins : {&cuda.devices, &cuda.unusable}) {
      const auto twin = std::ranges::find(*twins, view.uuid, &DeviceInfo::uuid);
      if (twin == twins->end()) continue;
      view.cache_bytes = twin->cache_bytes;
      view.memory_bytes_per_s = twin->memory_bytes_per_s;
    }
  }
  return opencl;
}

}  // namespace

const Survey& survey(Api api) {
  if (api == Api::cuda) {
    static const Survey found = cuda::survey();
    return found;
  }
  if (api == Api::opencl) {
    static const Survey found = completed_from_cuda(opencl::survey());
    return found;
  }
  static const Survey found = cpu::survey();
  return found;
}

const DeviceInfo& best_device() {
  // CUDA lists its fastest device first.
  if (const auto& found = survey(Api::cuda).devices; !found.empty()) return found.front();
  const auto& found = survey(Api::opencl).devices;
  const auto best = std::ranges::max_element(found, {}, [](const DeviceInfo& info) {
    return std::pair(info.is_gpu, info.compute_units * info.clock_hz);
  });
  return best != found.end() && best->is_gpu ? *best : survey(Api::cpu).devices.front();
}

const DeviceInfo& find_device(std::string_view id) {
  const std::string wanted = system::lower_case(id);
  const Api api = wanted.starts_with("cuda")     ? Api::cuda
                  : wanted.starts_with("opencl") ? Api::opencl
                                                 : Api::cpu;
  const Survey& found = survey(api);
  const auto match = std::ranges::find(found.devices, wanted, &DeviceInfo::id);
  if (match != found.devices.end()) return *match;

  std::vector<std::string> ids;
  for (const DeviceInfo& info : devices()) ids.push_back(info.id);
  std::string message =
      fmt::format("there is no device '{}'; this machine has {}", id, fmt::join(ids, ", "));
  for (const auto& problem : found.problems) message += ". " + problem;
  throw InvalidArgument(message);
}

std::shared_ptr<Backend> open_device(const DeviceInfo& info) {
  if (info.api == Api::cuda) enter_driver(cuda_start, "CUDA");
  if (info.api == Api::opencl) enter_driver(opencl_start, "OpenCL");
  static std::mutex mutex;
  // Never destroyed: a driver may shut down before a static object would release its part.
  static auto& opened = *new std::map<std::string, std::shared_ptr<Backend>>;
  const std::scoped_lock lock(mutex);
  auto& backend = opened[info.id];
  if (!backend) {
    backend = info.api == Api::cuda     ? cuda::open(info)
              : info.api == Api::opencl ? opencl::open(info)
                                        : cpu::open(info);
  }
  return backend;
}

}  // namespace kerngauge::device
