#include "measure/sampling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "device/cpu/isa.hpp"
#include "measure/flush.hpp"
#include "measure/statistics.hpp"
#include "measure/timer.hpp"

namespace kerngauge::measure {
namespace {

constexpr double wanted_uncertainty = 0.01;
constexpr std::size_t most_samples = 10'000;
constexpr Seconds warm_up_time{0.025};
constexpr Seconds least_warm_up_time{0.005};
constexpr Seconds sensor_period{0.02};

Timer::Method method_for(const Job& job, const Options& options) {
  if (!job.work.cost()) return Timer::Method::host;
  return options.profile ? Timer::Method::events : Timer::Method::gated_events;
}

Seconds gate_timeout(const Options& options) { return std::min(Seconds(1), options.timeout / 10); }

Samples summary_of(const Timer& timer) {
  Samples samples{{.median = median(timer.samples()),
                   .clock = timer.uses_device_clock() ? "device" : "host",
                   .samples = timer.samples()},
                  timer.warnings()};
  if (const auto interval = median_interval(timer.samples())) {
    samples.time.low = interval->low;
    samples.time.high = interval->high;
  }
  return samples;
}

bool enough(const Timer& timer, std::size_t count, Seconds spent, const Work& work,
            const Options& options) {
  if (count == 0) return false;
  if (work.is_soak) return spent >= options.min_time;
  if (is_hopeless(timer.samples(), options)) return true;
  // A third of the timeout leaves the rest for preparing and checking.
  if (count >= most_samples || spent >= std::max(options.timeout / 3, options.min_time)) {
    return true;
  }
  if (count < fewest_samples || spent < options.min_time) return false;
  return spent >= 5 * options.min_time || uncertainty(timer.samples()) <= wanted_uncertainty;
}

const char* doubt_about(const results::Time& time, const Options& options) {
  if (is_hopeless(time.samples, options)) return "dropped early, as far slower than the best";
  if (!time.low) return "too few samples for an interval; raise --timeout";
  if (uncertainty(time.samples) <= wanted_uncertainty) return nullptr;
  return "noisy: the interval was still wider than 1% when time was up; stop other work or raise "
         "--min-time";
}

/// Now and then in a soak, it tells the progress and asks for faults.
struct SoakWatch {
  void look(Seconds spent) {
    if (!work.is_soak || since_last.elapsed() < Seconds(0.1)) return;
    workload.progress(std::min(spent / options.min_time, 1.0));
    has_faults = workload.has_found_faults(stream);
    since_last = {};
  }

  const Work& work;
  Workload& workload;
  const Stream& stream;
  const Options& options;
  Stopwatch since_last;
  bool has_faults = false;
};

Samples sample_until_certain(const Job& job, Workload& workload, const Stream& stream,
                             const Options& options) {
  const Flush flush(job, stream);
  SoakWatch soak{job.work, workload, stream, options};
  const auto run_until = [&](const Stopwatch& watch, Seconds time) {
    while (watch.elapsed() < time && !soak.has_faults) {
      workload.restore(stream);
      flush(0);
      workload.launch(stream);
      stream.finish();
      soak.look(watch.elapsed());
    }
  };
  // It also loads code, which a shut gate could block.
  run_until(Stopwatch(), std::clamp(options.min_time, least_warm_up_time, warm_up_time));

  Timer timer(stream, method_for(job, options), gate_timeout(options),
              [&] { workload.restore(stream); });
  std::set<std::string> throttles;
  const Stopwatch sampling;
  Seconds next_reading{0};
  // Each time that there seem to be enough, one more is taken on spoilt outputs, to be checked.
  for (std::size_t count = 0, checkable = 0;; ++count) {
    // Launches too short to keep a sample of each go untimed in between.
    if (count < most_samples && checkable < count) {
      run_until(sampling, options.min_time * static_cast<double>(count + 1) / most_samples);
    }
    if ((soak.has_faults && count > 0) ||
        enough(timer, count, sampling.elapsed(), job.work, options)) {
      if (checkable == count) break;
      workload.spoil_outputs(stream);
      checkable = count + 1;
    }
    workload.restore(stream);
    flush(static_cast<std::uint8_t>(count));
    timer.sample([&] { workload.launch(stream); });
    soak.look(sampling.elapsed());
    if (job.throttle_causes && sampling.elapsed() >= next_reading) {
      for (auto& cause : job.throttle_causes()) throttles.insert(std::move(cause));
      next_reading = sampling.elapsed() + sensor_period;
    }
  }

  Samples samples = summary_of(timer);
  if (!throttles.empty()) {
    samples.warnings.push_back(fmt::format("throttled by {}", fmt::join(throttles, " and ")));
  }
  if (const char* doubt = doubt_about(samples.time, options); doubt != nullptr && !job.work.is_soak)
    samples.warnings.emplace_back(doubt);
  return samples;
}

Samples sample_once(const Job& job, Workload& workload, const Stream& stream,
                    const Options& options) {
  workload.spoil_outputs(stream);
  workload.restore(stream);
  Timer timer(stream, method_for(job, options), gate_timeout(options));
  timer.sample([&] { workload.launch(stream); });
  Samples samples = summary_of(timer);
  samples.warnings.emplace_back("--profile: one launch with no warm-up; trust the profiler's time");
  return samples;
}

}  // namespace

Samples sample(const Job& job, Workload& workload, const Stream& stream, const Options& options,
               results::Row& row) {
  Samples samples;
  device::cpu::take_used();
  system::on_threads(job.threads, [&] {
    samples =
        (options.profile ? sample_once : sample_until_certain)(job, workload, stream, options);
  });
  if (!device::runs_kernels(job.device.info())) row.instructions = device::cpu::take_used();
  return samples;
}

bool is_hopeless(const std::vector<double>& samples, const Options& options) {
  return options.give_up && std::ranges::min(samples) > options.give_up->count();
}

}  // namespace kerngauge::measure
