#include <kerngauge/device.hpp>

#include "device/registry.hpp"

namespace kerngauge {

std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> all;
  for (const Api api : {Api::cuda, Api::opencl, Api::cpu}) {
    const auto& found = device::survey(api).devices;
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

Device::Device() : Device(device::open_device(device::best_device())) {}

Device::Device(std::string_view id) : Device(device::open_device(device::find_device(id))) {}

Device::Device(std::shared_ptr<device::Backend> backend) : backend_(std::move(backend)) {}

const DeviceInfo& Device::info() const { return backend_->info(); }

}  // namespace kerngauge
