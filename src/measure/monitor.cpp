#include "measure/monitor.hpp"

#include "device/pcie.hpp"

namespace kerngauge::measure {
namespace {

constexpr Seconds reading_period{0.1};
constexpr std::size_t most_trace_samples = 256;

std::optional<unsigned> unless_zero(unsigned number) {
  return number == 0 ? std::nullopt : std::optional(number);
}

std::optional<std::uint64_t> growth(std::optional<std::uint64_t> from,
                                    std::optional<std::uint64_t> to) {
  return from && to ? std::optional(*to - std::min(*from, *to)) : std::nullopt;
}

}  // namespace

Monitor::Monitor(const DeviceInfo& device) : device_(device) {
  try {
    sensor_ = energy::sensor_of(device);
    vitals_.power_cap = sensor_->power_cap_watts;
  } catch (const energy::NoSensor&) {
    sensor_.reset();  // The verdict says what was not read.
  }
  if (device.compute_capability == 0) return;
  at_first_ = gpu_.emplace(device).memory_faults();
  vitals_.default_power_cap = gpu_->default_power_cap_watts();
  // Under MIG they are those of the whole board.
  if (!gpu_->is_partitioned()) vitals_.other_processes = gpu_->processes();
}

void Monitor::watch(unsigned workers) {
  thread_ = std::jthread([this, workers](const std::stop_token& stop) {
    const Stopwatch watch;
    do {
      read(watch.elapsed().count(), workers);
      std::this_thread::sleep_for(reading_period);
    } while (!stop.stop_requested());
  });
}

void Monitor::read(double time, unsigned workers) {
  // A link may narrow and slow down to save power, so the best that it shows counts.
  const device::Pcie link = device::pcie_of(device_);
  vitals_.pcie_lanes = std::max(vitals_.pcie_lanes, unless_zero(link.lanes));
  vitals_.pcie_most_lanes = unless_zero(link.most_lanes);
  vitals_.pcie_most_generation = unless_zero(link.generation);
  if (gpu_)
    vitals_.pcie_generation = std::max(vitals_.pcie_generation, gpu_->pcie_generation_now());
  if (const auto all = vitals_.other_processes ? gpu_->processes() : std::nullopt; all > workers)
    vitals_.other_processes = std::max(*vitals_.other_processes, *all - workers);
  if (!sensor_) return;

  const energy::State state = sensor_->state();
  vitals_.most_watts = std::max(vitals_.most_watts, state.watts);
  vitals_.most_celsius = std::max(vitals_.most_celsius, state.celsius);
  for (const std::string& cause : state.throttles) {
    auto found = std::ranges::find(vitals_.throttles, cause, &results::Throttle::cause);
    if (found == vitals_.throttles.end()) found = vitals_.throttles.insert(found, {cause});
    ++found->share;
  }
  if (readings_++ % stride_ != 0 || (!state.watts && !state.celsius)) return;
  auto& trace = vitals_.trace;
  trace.push_back({.time = time,
                   .instant_watts = state.watts,
                   .celsius = state.celsius,
                   .clock_hz = state.clock_hz});
  if (trace.size() < most_trace_samples) return;
  for (std::size_t i = 0; i < most_trace_samples / 2; ++i) trace[i] = trace[2 * i];
  trace.resize(most_trace_samples / 2);
  stride_ *= 2;
}

results::Vitals Monitor::finish() {
  thread_ = {};
  results::Vitals vitals = vitals_;
  for (results::Throttle& throttle : vitals.throttles)
    throttle.share /= static_cast<double>(readings_);
  if (!gpu_) return vitals;
  const device::nvml::MemoryFaults at_last = gpu_->memory_faults();
  vitals.corrected_errors = growth(at_first_.corrected, at_last.corrected);
  vitals.uncorrected_errors = growth(at_first_.uncorrected, at_last.uncorrected);
  vitals.earlier_uncorrected_errors = at_first_.uncorrected;
  vitals.remapping_pending = at_last.remapping_pending;
  vitals.remapping_failed = at_last.remapping_failed;
  return vitals;
}

}  // namespace kerngauge::measure
