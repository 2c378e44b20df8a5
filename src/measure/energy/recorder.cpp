#include "measure/energy/recorder.hpp"

#include <functional>

namespace kerngauge::measure::energy {

Recorder::Recorder(Sensor& sensor)
    : sensor_(sensor),
      thread_(std::bind_front(
          sensor.has_counter ? &Recorder::follow_counter : &Recorder::integrate_power, this)) {}

std::vector<Reading> Recorder::readings() const {
  const std::scoped_lock lock(mutex_);
  return readings_;
}

double Recorder::latest() const {
  const std::scoped_lock lock(mutex_);
  return readings_.empty() ? 0 : readings_.back().time;
}

void Recorder::keep(Reading reading) {
  const std::scoped_lock lock(mutex_);
  readings_.push_back(std::move(reading));
}

void Recorder::follow_counter(const std::stop_token& stop) {
  std::optional<double> before;
  while (!stop.stop_requested()) {
    const auto joules = sensor_.joules();
    const double time = now();
    // Only a step between two reads that are close together has a known time.
    const bool stepped = before && joules > before;
    if (stepped) keep({time, *joules, sensor_.state()});
    before = stepped ? std::nullopt : joules;
    std::this_thread::sleep_for(stepped ? pause : Seconds(0.001));
  }
}

void Recorder::integrate_power(const std::stop_token& stop) {
  std::optional<Reading> last;
  for (; !stop.stop_requested(); std::this_thread::sleep_for(pause)) {
    Reading reading{.state = sensor_.state()};
    reading.time = now();
    if (!reading.state.watts) continue;
    if (last)
      reading.joules = last->joules + (reading.time - last->time) *
                                          (*last->state.watts + *reading.state.watts) / 2;
    keep(last.emplace(reading));
  }
}

}  // namespace kerngauge::measure::energy
