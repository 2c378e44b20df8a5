#include "measure/timer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/spin.cl.hpp"
#include "measure/statistics.hpp"

namespace kerngauge::measure {
namespace {

constexpr Seconds slack{20e-6};

/// The host waits for the device, so a sound timer never reads more than the host's.
bool is_too_long(const Timer::Reading& reading) {
  return reading.device > 1.1 * reading.host + slack;
}

/// With no gate, if `gate_timeout` is not given. Gives nothing if the gate gave way.
std::optional<Timer::Reading> read_events(const Stream& stream, std::optional<Seconds> gate_timeout,
                                          const std::function<void()>& launch) {
  const Stopwatch whole;
  const auto gate = gate_timeout ? stream.queue().shut_gate(*gate_timeout) : nullptr;
  const Event start = stream.record();
  launch();
  const Event stop = stream.record();
  const Seconds opened = gate ? whole.elapsed() : Seconds(0);
  if (gate) gate->open();
  stream.finish();
  const Seconds host = whole.elapsed() - opened;
  if (gate && gate->timed_out()) return std::nullopt;
  return Timer::Reading{stop.since(start), host};
}

}  // namespace

device::Program Timer::trial_program() {
  return {.entry = "spin", .files = {embedded::measure_spin}, .block = 1};
}

bool Timer::passes_trial() const {
  // A host is late by milliseconds, and not by this much three times in a row.
  constexpr Seconds beyond_lateness{0.25};
  const Buffer result(stream_.device(), sizeof(std::uint64_t));
  std::uint64_t turns = 1024;
  const auto spin = [&] {
    stream_.device().backend().enqueue(stream_.queue(), {trial_program()},
                                       {device::by_value(turns), result.region().memory});
  };
  spin();  // It loads the code.
  stream_.finish();
  for (int strikes = 0; strikes < 3;) {
    const Reading reading = read_events(stream_, std::nullopt, spin).value();
    if (is_too_long(reading)) return false;
    if (reading.device > 10 * slack && reading.device > reading.host / 2) return true;
    strikes = reading.host > beyond_lateness ? strikes + 1 : 0;
    if (strikes == 0) turns *= 2;
  }
  return false;
}

Timer::Timer(Stream stream, const Setup& setup) : stream_(std::move(stream)), setup_(setup) {
  uses_device_clock_ = setup.own != nullptr;
  if (setup.own != nullptr || setup.method == Method::host) return;
  std::vector<double> idle;
  while (idle.size() < 7) {
    if (const auto reading = read([] {})) idle.push_back(reading->host.count());
  }
  host_latency_ = median(idle);
  // One trial serves all rows, so that they have one clock. A profiler would show its launches.
  uses_device_clock_ =
      !setup.wants_host_clock &&
      (setup.method == Method::events ||
       stream_.device().backend().has_sound_timer.get([&] { return passes_trial(); }));
}

std::optional<Timer::Reading> Timer::read(const std::function<void()>& launch) {
  if (setup_.own != nullptr) return setup_.own->read(launch);
  stream_.finish();
  if (setup_.method == Method::host) {
    const Stopwatch watch;
    launch();
    stream_.finish();
    return Reading{.host = watch.elapsed()};
  }
  const bool is_gated = setup_.method == Method::gated_events && !gate_gave_way_;
  const auto reading =
      read_events(stream_, is_gated ? std::optional(setup_.gate_timeout) : std::nullopt, launch);
  // The launch waited for the device, so this reading holds the wait, and so would the next.
  gate_gave_way_ |= !reading;
  return reading;
}

void Timer::keep(const Reading& reading) {
  device_.push_back(reading.device.count());
  host_.push_back(reading.host.count());
}

void Timer::cross_check() {
  if (!uses_device_clock_ || device_.empty()) return;
  const Reading usual{Seconds(median(device_)), Seconds(median(host_))};
  if (setup_.own != nullptr) {
    uses_device_clock_ = usual.device > Seconds(0);  // A call may give the device no work at all.
    return;
  }
  // The host can only be late, so its best reading is the one to hold against the device's. On a
  // busy host even that may be late, and only another trial can tell.
  const bool seems_short =
      Seconds(std::ranges::min(host_) - host_latency_) > 2 * usual.device + slack;
  uses_device_clock_ = usual.device > Seconds(0) && !is_too_long(usual) &&
                       (!seems_short || (!setup_.times_copies && passes_trial()));
}

const std::vector<double>& Timer::samples() const { return uses_device_clock_ ? device_ : host_; }

Seconds Timer::time_of(const Reading& reading) const {
  return uses_device_clock_ ? reading.device : reading.host;
}

const char* Timer::clock_name() const {
  if (!uses_device_clock_) return "host";
  return setup_.own != nullptr ? setup_.own->name() : "device";
}

std::vector<std::string> Timer::warnings() const {
  if (setup_.own != nullptr) return setup_.own->warnings();
  std::vector<std::string> warnings;
  if (gate_gave_way_) {
    warnings.emplace_back(
        "the launch blocked behind the gate and was timed without it, so host latency is included; "
        "unset CUDA_LAUNCH_BLOCKING, or use --profile under a profiler");
  }
  if (setup_.method == Method::host || uses_device_clock_) return warnings;
  warnings.push_back(
      setup_.wants_host_clock
          ? "the device's timer failed on other rows, so the host's is used for this one too"
          : fmt::format("the device's timer reads {:.3g} s where the host's reads {:.3g} s; the "
                        "host's is used",
                        median(device_), median(host_)));
  return warnings;
}

}  // namespace kerngauge::measure
