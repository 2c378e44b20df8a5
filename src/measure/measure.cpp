#include "measure/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kerngauge/error.hpp>
#include <set>

#include "device/cpu/isa.hpp"
#include "device/cuda/nvml.hpp"
#include "measure/energy/steady.hpp"
#include "measure/flush.hpp"
#include "measure/limit.hpp"
#include "measure/statistics.hpp"
#include "measure/timer.hpp"

namespace kerngauge::measure {
namespace {

constexpr double wanted_uncertainty = 0.01;
constexpr std::size_t most_samples = 10'000;
constexpr Seconds warm_up_time{0.025};
constexpr Seconds least_warm_up_time{0.005};
constexpr Seconds sensor_period{0.02};

struct Samples {
  results::Time time;
  std::vector<std::string> warnings;
};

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

bool is_hopeless(const std::vector<double>& samples, const Options& options) {
  return options.give_up && std::ranges::min(samples) > options.give_up->count();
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

results::Kernel describe_kernel(const Device& device, const Work& work) {
  const device::Launch& launch = *work.launch;
  device::KernelFacts facts = device.backend().kernel(launch.program).facts;
  for (const device::Program& program : work.other_programs) {
    const device::KernelFacts& other = device.backend().kernel(program).facts;
    facts.compile_time += other.compile_time;
    facts.cached &= other.cached;
  }
  return {.name = describe(launch.program),
          .block = launch.program.block,
          .grid = launch.grid,
          .compile_time = facts.compile_time.count(),
          .cached = facts.cached,
          .registers = facts.registers,
          .shared_bytes = facts.shared_bytes,
          .private_bytes = facts.private_bytes,
          .occupancy = facts.occupancy};
}

results::Rate rate_of(const Job& job, double seconds) {
  results::Rate rate{
      .value = job.work.amount / seconds, .unit = job.work.unit, .is_latency = job.work.is_latency};
  if (job.work.limit) std::tie(rate.limit, rate.limit_basis) = *job.work.limit;
  const auto cost = job.work.cost();
  if (!cost) return rate;
  if (cost->memory_bytes > 0 && !job.hot_cache)
    rate.memory_bytes_per_s = cost->memory_bytes / seconds;
  if (auto bound = least_time(job.device.info(), *cost, job.hot_cache)) {
    rate.limit = job.work.amount / bound->time.count();
    rate.limit_basis = std::move(bound->basis);
  }
  return rate;
}

std::optional<std::string> fault_in(const results::Check& check, const Work& work) {
  std::vector<std::string> faults;
  if (check.checked == 0 && !work.is_unchecked) faults.emplace_back("no output was checked");
  if (check.wrong != 0) {
    faults.push_back(fmt::format("{} of {} outputs differ from {}", check.wrong, check.checked,
                                 check.reference));
  }
  if (check.stray_bytes != 0) {
    faults.push_back(fmt::format("{} bytes were written outside the output", check.stray_bytes));
  }
  if (faults.empty()) return std::nullopt;
  return fmt::to_string(fmt::join(faults, "; "));
}

/// Gives the row its check and its status, and tells whether it may have figures.
bool passes(const Work& work, Workload& workload, const Stream& stream, results::Row& row) {
  row.check = workload.check(stream);
  row.message = fault_in(*row.check, work);
  if (row.instructions.size() == 1 && row.check->reference.starts_with(row.instructions[0])) {
    row.check->scope =
        fmt::format("cpu calls {} itself, so the check covers only its split across threads",
                    row.instructions[0]);
  }
  workload.annotate(row);
  row.status = row.message         ? results::Status::wrong
               : work.is_unchecked ? results::Status::unchecked
                                   : results::Status::ok;
  return !row.message;
}

/// A row that is not about energy keeps its time if the sensor fails.
void using_sensor(const Job& job, results::Row& row, const std::function<void()>& action) {
  try {
    action();
  } catch (const energy::NoSensor& reason) {
    if (job.work.is_about_energy) throw;
    row.warnings.push_back(fmt::format("no energy: {}", reason.what()));
  }
}

/// Whether L2 could hold data that the row means to read from memory.
bool needs_its_flush(const Job& job) {
  const device::Cost cost = job.work.cost().value_or(device::Cost{});
  // The energy suite's lighter load has a quarter of the data.
  const double bytes = cost.memory_bytes / (job.work.is_about_energy ? 4 : 1);
  return !job.hot_cache && cost.unit_ops == 0 && bytes > 0 &&
         bytes < 2.0 * static_cast<double>(job.device.info().cache_bytes);
}

void add_energy(const Job& job, energy::Meter& meter, Workload& workload, const Stream& stream,
                results::Row& row) {
  workload.spoil_outputs(stream);
  energy::Session session(meter, stream, workload.progress);
  const energy::Load load{&workload, job.work.amount, job.work.cost().has_value()};
  row.energy = energy::steady_energy(session, load, job.work.is_about_energy);
  std::ranges::move(energy::warnings_of(*row.energy), std::back_inserter(row.warnings));
  if (needs_its_flush(job))
    row.warnings.emplace_back(
        "L2 is not flushed in the energy's window, and may hold this row's data");
  workload.study(session, row);
  row.energy->trace = session.trace().samples();
}

}  // namespace

ThrottleSensor throttle_sensor(const DeviceInfo& device) {
  if (device.compute_capability == 0) return {};
  return [gpu = device::nvml::Gpu(device)] { return gpu.throttle_causes(); };
}

results::Row measure(results::Row row, const Job& job, const Options& options) {
  const auto stream = Stream::default_of(job.device);
  row.notes.insert(row.notes.end(), job.work.notes.begin(), job.work.notes.end());
  // The meter reads idle power when it is made, so that comes before any work.
  energy::Meter* meter = nullptr;
  if ((options.energy || job.work.is_about_energy) && !options.profile)
    using_sensor(job, row, [&] { meter = &job.meter(job.device); });
  if (job.work.launch) row.kernel = describe_kernel(job.device, job.work);
  auto workload = job.prepare();
  if (job.progress) workload->progress = job.progress;
  Samples samples = sample(job, *workload, stream, options, row);

  if (!passes(job.work, *workload, stream, row)) return row;
  if (meter != nullptr && !is_hopeless(samples.time.samples, options)) {
    results::Row with_energy = row;
    system::on_threads(job.threads, [&] {
      using_sensor(job, with_energy,
                   [&] { add_energy(job, *meter, *workload, stream, with_energy); });
    });
    if (!passes(job.work, *workload, stream, row)) return row;
    row = std::move(with_energy);
  }

  row.rate = rate_of(job, samples.time.median);
  row.time = std::move(samples.time);
  row.warnings.insert(row.warnings.end(), job.work.warnings.begin(), job.work.warnings.end());
  row.warnings.insert(row.warnings.end(), samples.warnings.begin(), samples.warnings.end());
  if (row.rate->limit && row.rate->value > *row.rate->limit) {
    row.warnings.emplace_back(
        "the rate is above its limit, so one of them is wrong; the device may run faster than the "
        "clock that it reports");
  }
  row.transfers = workload->transfers();
  if (row.transfers) row.transfers->shown = job.work.shows_transfers;
  if (options.profile) return row;
  system::on_threads(job.threads, [&] {
    row.comparisons = workload->comparisons(stream);
    const auto time_baseline = workload->baseline();
    workload.reset();
    if (time_baseline) row.baseline = time_baseline(job.work.amount);
  });
  return row;
}

}  // namespace kerngauge::measure
