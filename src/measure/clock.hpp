// A workload's own way to time its launches, in place of events on its stream.
#pragma once

#include <functional>

#include "results/results.hpp"
#include "system/stopwatch.hpp"

namespace kerngauge::measure {

struct ClockReading {
  Seconds device, host;
};

class Clock {
 public:
  virtual ~Clock() = default;

  /// Times one call of `launch`. Gives nothing for a launch that only served to set the clock up.
  virtual std::optional<ClockReading> read(const std::function<void()>& launch) = 0;
  /// What `time.clock` calls its readings of the device.
  [[nodiscard]] virtual const char* name() const = 0;
  /// Adds what else it knows to a row's time, and may make more launches for that.
  virtual void complete(results::Time& time, const std::function<Seconds()>& launch_once) = 0;
  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;
};

}  // namespace kerngauge::measure
