// A thread that reads a sensor for as long as it lives.
#pragma once

#include <mutex>
#include <thread>

#include "measure/energy/trace.hpp"

namespace kerngauge::measure::energy {

class Recorder {
 public:
  /// It keeps no two readings closer than this.
  static constexpr Seconds pause{0.02};

  /// Nothing else may use the sensor meanwhile.
  explicit Recorder(Sensor& sensor);

  [[nodiscard]] double now() const { return clock_.elapsed().count(); }
  [[nodiscard]] std::vector<Reading> readings() const;
  /// Its time; 0 before the first.
  [[nodiscard]] double latest() const;

 private:
  void follow_counter(const std::stop_token& stop);
  void integrate_power(const std::stop_token& stop);
  void keep(Reading reading);

  Sensor& sensor_;
  Stopwatch clock_;
  mutable std::mutex mutex_;
  std::vector<Reading> readings_;
  std::jthread thread_;
};

}  // namespace kerngauge::measure::energy
