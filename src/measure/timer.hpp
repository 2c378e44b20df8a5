// Times single launches, by the device's clock and the host's together.
#pragma once

#include <functional>
#include <kerngauge/stream.hpp>
#include <string>
#include <vector>

#include "device/backend.hpp"
#include "measure/clock.hpp"

namespace kerngauge::measure {

class Timer {
 public:
  enum class Method : std::uint8_t { host, events, gated_events };

  struct Setup {
    Method method = Method::gated_events;
    /// The launches are copies, which a driver may time badly although it times kernels well.
    bool times_copies = false;
    /// Use the host's readings even if the device's are sound.
    bool wants_host_clock = false;
    Seconds gate_timeout{1};
    /// If it is given, it takes all readings, whatever the method.
    Clock* own = nullptr;
  };

  using Reading = ClockReading;

  Timer(Stream stream, const Setup& setup);

  /// The kernel on which a device's timer is tried.
  static device::Program trial_program();

  /// Times one call of `launch`. The stream is idle before and after. Gives nothing if the launch
  /// blocked behind the gate, which is then left out of later readings.
  std::optional<Reading> read(const std::function<void()>& launch);
  /// Makes a reading one of the samples.
  void keep(const Reading& reading);

  /// These go by the device's clock, unless there is none or the host's belies it.
  [[nodiscard]] const std::vector<double>& samples() const;
  [[nodiscard]] Seconds time_of(const Reading& reading) const;
  [[nodiscard]] const char* clock_name() const;

  /// Holds the samples so far against the host's readings, and may change the clock.
  void cross_check();
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  /// Tries the device's timer on work so long that no lateness of the host can decide the outcome.
  [[nodiscard]] bool passes_trial() const;

  Stream stream_;
  Setup setup_;
  bool uses_device_clock_ = false;
  bool gate_gave_way_ = false;
  double host_latency_ = 0;  ///< What the host reads for no work at all.
  std::vector<double> device_;
  std::vector<double> host_;
};

}  // namespace kerngauge::measure
