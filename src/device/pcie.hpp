// A device's link to the host, as NVML or Linux tells it. Sysfs is read under KERNGAUGE_SYSFS.
#pragma once

#include <kerngauge/device.hpp>
#include <optional>
#include <string>

namespace kerngauge::device {

struct Pcie {
  unsigned generation = 0;  ///< With `lanes`, 0 if it is not told.
  unsigned lanes = 0;
  std::optional<unsigned> numa_node;
  unsigned most_lanes = 0;  ///< That the device has.

  /// One way, after the line code and before the packets' headers.
  [[nodiscard]] std::optional<double> bytes_per_s() const;
  /// As in "PCIe 5.0 x16, NUMA node 1"; empty if nothing is told.
  [[nodiscard]] std::string text() const;
};

Pcie pcie_of(const DeviceInfo& device);

}  // namespace kerngauge::device
