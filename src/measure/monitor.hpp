// Reads a device's sensors during a check. It needs no context on the device, so it goes on
// whatever becomes of the worker.
#pragma once

#include <thread>

#include "device/cuda/nvml.hpp"
#include "measure/energy/sensor.hpp"
#include "results/results.hpp"

namespace kerngauge::measure {

class Monitor {
 public:
  /// Before any of this run's workers has the device.
  explicit Monitor(const DeviceInfo& device);

  /// Reads on a thread of its own until `finish`. `workers` processes on the device are this run's.
  void watch(unsigned workers);
  results::Vitals finish();

 private:
  void read(double time, unsigned workers);

  DeviceInfo device_;
  std::optional<device::nvml::Gpu> gpu_;
  std::unique_ptr<energy::Sensor> sensor_;
  device::nvml::MemoryFaults at_first_;
  results::Vitals vitals_;
  std::size_t readings_ = 0;
  std::size_t stride_ = 1;  ///< Of the readings that the trace keeps.
  std::jthread thread_;
};

}  // namespace kerngauge::measure
