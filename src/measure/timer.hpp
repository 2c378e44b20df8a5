// Times single launches, by the device's clock and the host's together.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "measure/workload.hpp"

namespace kerngauge::measure {

class Timer {
 public:
  enum class Method : std::uint8_t { host, events, gated_events };

  /// `repeats` is called before a launch that has to be made again.
  Timer(Stream stream, Method method, Seconds gate_timeout, std::function<void()> repeats = [] {});

  /// Times one call of `launch`. The stream is idle before and after.
  void sample(const std::function<void()>& launch);

  /// By the device's clock, unless there is none or the host's belies it.
  [[nodiscard]] const std::vector<double>& samples() const;
  [[nodiscard]] bool uses_device_clock() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Reading {
    Seconds device, host;
  };
  Reading read(const std::function<void()>& launch);

  Stream stream_;
  Method method_;
  Seconds gate_timeout_;
  std::function<void()> repeats_;
  bool gate_gave_way_ = false;
  double host_latency_ = 0;  ///< What the host reads for no work at all.
  std::vector<double> device_;
  std::vector<double> host_;
};

}  // namespace kerngauge::measure
