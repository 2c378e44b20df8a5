// A device's sensor, and what is found out about it once.
#pragma once

#include <map>
#include <memory>

#include "measure/energy/recorder.hpp"

namespace kerngauge::measure::energy {

class Meter {
 public:
  /// One for each device, for as long as the process lives. Throws NoSensor.
  static Meter& of(const Device& device);

  /// Finds the sensor's period and the idle power, so the device must be at rest. Throws NoSensor.
  explicit Meter(std::unique_ptr<Sensor> sensor, Seconds least_tick = Seconds(0.1));

  [[nodiscard]] Sensor& sensor() const { return *sensor_; }
  /// In seconds; empty for a power that never changed.
  [[nodiscard]] std::optional<double> period() const { return period_; }
  /// The unit of every window's length, in seconds: the period, unless that is short.
  [[nodiscard]] double tick() const { return tick_; }
  [[nodiscard]] double idle_watts() const { return idle_watts_; }

  [[nodiscard]] Trace trace_of(const Recorder& recorder, std::vector<Milestone> milestones) const;
  /// Throws NoSensor if the recorder has long had no reading.
  void require_alive(const Recorder& recorder) const;

  /// The energy suite keeps its estimates here. A cost is kept by its benchmark and params.
  std::optional<results::Estimate> base_watts;
  std::map<std::pair<std::string, results::Params>, results::Estimate> marginal_costs;

 private:
  std::unique_ptr<Sensor> sensor_;
  std::optional<double> period_;
  double tick_;
  double idle_watts_ = 0;
};

}  // namespace kerngauge::measure::energy
