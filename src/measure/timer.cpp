#include "measure/timer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/statistics.hpp"

namespace kerngauge::measure {

Timer::Timer(Stream stream, Method method, Seconds gate_timeout, std::function<void()> repeats)
    : stream_(std::move(stream)),
      method_(method),
      gate_timeout_(gate_timeout),
      repeats_(std::move(repeats)) {
  if (method == Method::host) return;
  std::vector<double> idle(7);
  std::ranges::generate(idle, [&] { return read([] {}).host.count(); });
  host_latency_ = median(idle);
}

Timer::Reading Timer::read(const std::function<void()>& launch) {
  stream_.finish();
  const Stopwatch whole;
  if (method_ == Method::host) {
    launch();
    stream_.finish();
    return {.host = whole.elapsed()};
  }
  const auto gate =
      method_ == Method::gated_events ? stream_.queue().shut_gate(gate_timeout_) : nullptr;
  const Event start = stream_.record();
  launch();
  const Event stop = stream_.record();
  const Seconds opened = gate ? whole.elapsed() : Seconds(0);
  if (gate) gate->open();
  stream_.finish();
  const Seconds host = whole.elapsed() - opened;
  if (gate && gate->timed_out()) {
    // The launch waited for the device, so this reading holds the wait, and so would the next.
    gate_gave_way_ = true;
    method_ = Method::events;
    repeats_();
    return read(launch);
  }
  return {stop.since(start), host};
}

void Timer::sample(const std::function<void()>& launch) {
  const Reading reading = read(launch);
  device_.push_back(reading.device.count());
  host_.push_back(reading.host.count());
}

bool Timer::uses_device_clock() const {
  if (method_ == Method::host) return false;
  constexpr double slack_s = 20e-6;
  const double device = median(device_);
  // The host can only be late, so its best reading is the one to hold against the device's.
  const bool too_short = std::ranges::min(host_) - host_latency_ > 2 * device + slack_s;
  const bool too_long = device > 1.1 * median(host_) + slack_s;
  return device > 0 && !too_short && !too_long;
}

const std::vector<double>& Timer::samples() const { return uses_device_clock() ? device_ : host_; }

std::vector<std::string> Timer::warnings() const {
  std::vector<std::string> warnings;
  if (gate_gave_way_) {
    warnings.emplace_back(
        "the launch blocked behind the gate and was timed without it, so host latency is included; "
        "unset CUDA_LAUNCH_BLOCKING, or use --profile under a profiler");
  }
  if (method_ != Method::host && !uses_device_clock()) {
    warnings.push_back(fmt::format(
        "the device's timer reads {:.3g} s where the host's reads {:.3g} s; the host's is used",
        median(device_), median(host_)));
  }
  return warnings;
}

}  // namespace kerngauge::measure
