// The wrong words that soak.cl and its native twins have found, over all launches.
#pragma once

#include <kerngauge/stream.hpp>

#include "device/launch.hpp"
#include "results/results.hpp"

namespace kerngauge::suites {

class FaultLog {
 public:
  explicit FaultLog(const Device& device);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  [[nodiscard]] bool has_any(const Stream& stream) const;
  /// Adds the count and the first few to `check`.
  void report(results::Check& check, const Stream& stream) const;

  /// For native code, from any thread. `log` is the buffer's bytes.
  static void add(ByteSpan log, std::uint64_t place, std::uint64_t due, std::uint64_t found);

 private:
  Buffer buffer_;
};

/// Of a kernel in soak.cl, over this many bytes.
device::Launch soak_launch(const DeviceInfo& device, const char* entry, std::uint64_t bytes);

}  // namespace kerngauge::suites
