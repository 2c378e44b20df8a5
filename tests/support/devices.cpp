#include "support/devices.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "measure/random_data.hpp"

namespace kerngauge::test {

std::vector<std::string> all_devices() {
  std::vector<std::string> ids;
  std::ranges::transform(devices(), std::back_inserter(ids), &DeviceInfo::id);
  return ids;
}

std::vector<std::string> kernel_devices() {
  auto ids = all_devices();
  std::erase(ids, "cpu");
  return ids;
}

std::vector<std::string> cpu_targets() {
  std::vector<std::string> ids;
  for (const device::cpu::Isa& isa : device::cpu::available_isas())
    ids.push_back("cpu/" + isa.name());
  return ids;
}

std::vector<std::string> all_targets() {
  auto ids = kernel_devices();
  std::ranges::move(cpu_targets(), std::back_inserter(ids));
  return ids;
}

OnDevice::OnDevice() {
  if (const auto slash = GetParam().find('/'); slash != std::string::npos)
    restriction_.emplace(GetParam().substr(slash + 1));
}

std::string expendable_device() {
  for (const DeviceInfo& info : devices()) {
    if (info.api == Api::opencl && !info.is_gpu) return info.id;
  }
  return "";
}

bool full_run() { return std::getenv("KERNGAUGE_TEST_FULL") != nullptr; }

std::vector<std::size_t> subset_of(std::size_t size, std::size_t count) {
  std::vector<std::size_t> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  if (full_run()) return indices;
  std::shuffle(indices.begin(), indices.end(), std::mt19937(size));
  indices.resize(std::min(size, count));
  return indices;
}

Bytes random_bytes(std::size_t size, std::uint64_t seed) {
  return measure::random_bytes(seed, measure::Use::input, size);
}

std::string device_label(const testing::TestParamInfo<std::string>& info) {
  std::string label = info.param;
  std::erase(label, ':');
  std::ranges::replace_if(label, [](char c) { return c == '/' || c == '+'; }, '_');
  return label;
}

}  // namespace kerngauge::test
