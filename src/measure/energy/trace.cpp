#include "measure/energy/trace.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "measure/statistics.hpp"

namespace kerngauge::measure::energy {
namespace {

/// How far the power moves from each step to the next, in all.
double roughness(const std::vector<Reading>& readings) {
  const auto watts = [&](std::size_t i) {
    return (readings[i].joules - readings[i - 1].joules) /
           (readings[i].time - readings[i - 1].time);
  };
  double sum = 0;
  for (std::size_t i = 2; i < readings.size(); ++i) sum += std::abs(watts(i) - watts(i - 1));
  return sum;
}

/// Fits a line through time against step, by medians, so that late readings do not bend it. If the
/// sensor does keep that beat, the line's times give a smoother power than those that were seen.
void put_on_beat(std::vector<Reading>& readings, double period) {
  const std::size_t count = readings.size();
  if (count < 4) return;
  std::vector<double> steps(count);
  for (std::size_t i = 1; i < count; ++i)
    steps[i] = steps[i - 1] +
               std::max(std::round((readings[i].time - readings[i - 1].time) / period), 1.0);
  std::vector<double> slopes;
  for (std::size_t i = 0, j = count / 2; j < count; ++i, ++j)
    slopes.push_back((readings[j].time - readings[i].time) / (steps[j] - steps[i]));
  const double beat = median(slopes);
  std::vector<double> offsets(count);
  for (std::size_t i = 0; i < count; ++i) offsets[i] = readings[i].time - beat * steps[i];
  // A step is never seen early, and a load of short launches makes up to half of them late.
  std::ranges::sort(offsets);
  const double offset = offsets[count / 4];
  if (offset - offsets.front() > beat / 2 || offsets.back() - offset > beat / 2) return;
  std::vector<Reading> fitted = readings;
  for (std::size_t i = 0; i < count; ++i) fitted[i].time = offset + beat * steps[i];
  if (roughness(fitted) < roughness(readings)) readings = std::move(fitted);
}

std::optional<double> mean_of(std::span<const Reading> readings,
                              std::optional<double> State::* field) {
  double sum = 0;
  double count = 0;
  for (const Reading& reading : readings) {
    sum += (reading.state.*field).value_or(0);
    count += reading.state.*field ? 1 : 0;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace

Trace::Trace(std::vector<Reading> readings, std::vector<Milestone> milestones,
             std::optional<double> period)
    : readings_(std::move(readings)), milestones_(std::move(milestones)) {
  if (period) put_on_beat(readings_, *period);
}

double Trace::work_by(double time) const {
  const auto next = std::ranges::upper_bound(milestones_, time, {}, &Milestone::time);
  if (next == milestones_.begin()) return 0;
  const Milestone& last = next[-1];
  if (next == milestones_.end()) return last.work;
  return std::lerp(last.work, next->work, (time - last.time) / (next->time - last.time));
}

Window Trace::window(Stretch stretch) const {
  const Reading& first = readings_.at(stretch.first);
  const Reading& last = readings_.at(stretch.last);
  const double time = last.time - first.time;
  Window window{first.time, time, (last.joules - first.joules) / time,
                (work_by(last.time) - work_by(first.time)) / time};
  const std::span inside(&first + 1, &last + 1);
  for (const auto field :
       {&State::watts, &State::celsius, &State::clock_hz, &State::memory_clock_hz})
    window.mean.*field = mean_of(inside, field);
  for (const Reading& reading : inside) {
    for (const std::string& cause : reading.state.throttles) {
      if (std::ranges::count(window.mean.throttles, cause) == 0)
        window.mean.throttles.push_back(cause);
    }
  }
  return window;
}

std::vector<results::PowerSample> Trace::samples() const {
  std::vector<results::PowerSample> all;
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    const auto& [time, joules, state] = readings_[i];
    all.push_back({time, i > 0 ? std::optional(window({i - 1, i}).watts) : std::nullopt,
                   state.watts, state.celsius, state.clock_hz});
  }
  return all;
}

}  // namespace kerngauge::measure::energy
