#include "measure/energy/meter.hpp"

#include <fmt/format.h>

#include <map>

#include "measure/statistics.hpp"

namespace kerngauge::measure::energy {
namespace {

constexpr Seconds longest_silence{2.5};
constexpr Seconds poll{0.001};

NoSensor stalled(const Sensor& sensor) {
  return NoSensor(
      fmt::format("the sensor ({}) has stopped or never ran; a virtual machine may show one that "
                  "its host does not feed",
                  sensor.name));
}

std::optional<double> period_of(Sensor& sensor) {
  const auto value = [&] { return sensor.has_counter ? sensor.joules() : sensor.state().watts; };
  const Seconds patience = sensor.has_counter ? longest_silence : longest_silence / 5;
  std::vector<double> gaps;
  std::optional<double> last = value();
  for (Stopwatch gap; gaps.size() < 4 && gap.elapsed() < patience;
       std::this_thread::sleep_for(poll)) {
    const auto now = value();
    if (!now || now == last) continue;
    gaps.push_back(std::exchange(gap, {}).elapsed().count());
    last = now;
  }
  // The first is only a part of a period.
  if (gaps.size() == 4) return median({gaps.begin() + 1, gaps.end()});
  if (sensor.has_counter) throw stalled(sensor);
  return std::nullopt;
}

}  // namespace

Meter& Meter::of(const Device& device) {
  static std::map<std::string, std::variant<NoSensor, Meter>> known;
  const DeviceInfo& info = device.info();
  if (!known.contains(info.id)) {
    try {
      known.emplace(info.id, Meter(sensor_of(info)));
    } catch (const NoSensor& reason) {
      known.emplace(info.id, reason);
    }
  }
  auto& found = known.at(info.id);
  if (const auto* reason = std::get_if<NoSensor>(&found)) throw *reason;
  return std::get<Meter>(found);
}

Meter::Meter(std::unique_ptr<Sensor> sensor, Seconds least_tick)
    : sensor_(std::move(sensor)),
      period_(period_of(*sensor_)),
      tick_(std::max(period_.value_or(0), least_tick.count())) {
  std::this_thread::sleep_for(sensor_->lag);
  const Recorder recorder(*sensor_);
  for (; recorder.latest() < 3.5 * tick_ || recorder.readings().size() < 2;
       std::this_thread::sleep_for(poll))
    require_alive(recorder);
  const std::size_t last = recorder.readings().size() - 1;
  idle_watts_ = trace_of(recorder, {}).window({0, last}).watts;
}

Trace Meter::trace_of(const Recorder& recorder, std::vector<Milestone> milestones) const {
  const bool sees_each_step = sensor_->has_counter && period_ > 1.5 * Recorder::pause.count();
  return {recorder.readings(), std::move(milestones), sees_each_step ? period_ : std::nullopt};
}

void Meter::require_alive(const Recorder& recorder) const {
  if (recorder.now() - recorder.latest() > longest_silence.count() + tick_) throw stalled(*sensor_);
}

}  // namespace kerngauge::measure::energy
