// A real device with other properties, or with faults.
#pragma once

#include <functional>
#include <kerngauge/kerngauge.hpp>
#include <list>

#include "device/backend.hpp"

namespace kerngauge::test {

struct Faults {
  std::function<void(DeviceInfo&)> properties;
  std::function<void(Bytes&)> on_upload;
  std::function<void(std::size_t size)> on_fill;
  std::function<void(std::size_t size)> on_allocate;
  std::function<void(device::Region)> on_allocated;
  std::function<void(device::Program&)> on_build;
  std::function<void(unsigned grid)> on_launch;
  std::function<double(double seconds)> timer;
  std::function<void()> on_finished;
  bool refuses_memory = false;
  bool gate_times_out = false;
};

Device fake_device(const Device& real, const Faults& faults);

/// For `on_build`, through std::ref. It replaces every `from` in the kernels' files by `to`.
struct KernelEdit {
  void operator()(device::Program& program);

  std::string from, to;
  /// The text of each file that it has changed. The programs point into these.
  std::list<std::string> texts;
};

/// Flips a bit in one entry of the first block's AES table on its way to the device.
void spoil_aes_table(Bytes& upload);

}  // namespace kerngauge::test
