#include "measure/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kerngauge/error.hpp>

#include "device/registry.hpp"
#include "measure/draws.hpp"
#include "measure/energy/steady.hpp"
#include "measure/limit.hpp"
#include "measure/sampling.hpp"

namespace kerngauge::measure {
namespace {

results::Kernel describe_kernel(const Device& device, const Work& work,
                                const device::Launch& launch) {
  device::KernelFacts facts = device.backend().kernel(launch.program).facts;
  const device::KernelFacts& first = device.backend().kernel(work.launch->program).facts;
  facts.compile_time = first.compile_time;
  facts.cached = first.cached;
  for (const device::Program& program : work.other_programs) {
    const device::KernelFacts& other = device.backend().kernel(program).facts;
    facts.compile_time += other.compile_time;
    facts.cached &= other.cached;
  }
  return {.name = describe(launch.program),
          .block = facts.smaller_block.value_or(launch.program.block),
          .grid = launch.grid,
          .compile_time = facts.compile_time.count(),
          .cached = facts.cached,
          .registers = facts.registers,
          .shared_bytes = facts.shared_bytes,
          .private_bytes = facts.private_bytes,
          .occupancy = facts.occupancy,
          .compiler = facts.compiler};
}

/// The row of a job with several steps describes the kernel of the slowest.
void describe_slowest_step(const Job& job, results::Row& row) {
  const std::vector<results::StepTime>& steps = row.time->steps;
  if (steps.empty()) return;
  const auto slowest =
      std::ranges::max_element(steps, {}, &results::StepTime::median) - steps.begin();
  row.kernel =
      describe_kernel(job.device, job.work, job.work.steps[static_cast<std::size_t>(slowest)]);
}

results::Rate rate_of(const Job& job, double seconds, double clock_hz) {
  results::Rate rate{
      .value = job.work.amount / seconds, .unit = job.work.unit, .is_latency = job.work.is_latency};
  rate.draws = draws_of(job.device.info(), job.work, seconds);
  if (job.work.limit) std::tie(rate.limit, rate.limit_basis) = *job.work.limit;
  const auto cost = job.work.cost();
  if (!cost) return rate;
  if (cost->memory_bytes > 0 && !job.hot_cache)
    rate.memory_bytes_per_s = cost->memory_bytes / seconds;
  // Most GeForce cards run faster than the clock that CUDA and OpenCL report.
  DeviceInfo device = job.device.info();
  device.clock_hz = std::max(device.clock_hz, clock_hz);
  if (rate.is_latency && device.is_gpu && device.clock_hz > 0)
    rate.cycles = (clock_hz > 0 ? clock_hz : device.clock_hz) / rate.value;
  if (auto bound = least_time(device, *cost, job.hot_cache)) {
    rate.limit_is_doubtful = bound->is_doubtful;
    rate.limit = job.work.amount / bound->time.count();
    rate.limit_basis = std::move(bound->basis);
  }
  if (job.work.intensity) {
    rate.intensity = job.work.intensity;
    if (const auto bound = least_time(device,
                                      {.unit = cost->unit,
                                       .unit_ops = cost->unit_ops,
                                       .may_sum_in_f16 = cost->may_sum_in_f16},
                                      false))
      rate.arithmetic_limit = job.work.amount / bound->time.count();
  }
  return rate;
}

const char* why_over_limit(const Job& job, const results::Row& row) {
  const DeviceInfo& device = job.device.info();
  const double seconds = row.time->median;
  if (row.rate->arithmetic_limit && row.rate->value > *row.rate->arithmetic_limit)
    return "the rate is above the arithmetic limit, so work.ops counts more than the kernel does, "
           "or work.type is not what it computes in";
  const double bytes = job.work.cost().value_or(device::Cost{}).memory_bytes;
  if (job.work.wants_clean_cache && !job.hot_cache &&
      bytes - static_cast<double>(device.cache_bytes) < seconds * device.memory_bytes_per_s)
    return "the rate is above the memory's limit, as the last writes may still be in L2 when the "
           "kernel ends; larger arrays show the memory's own rate";
  return "the rate is above its limit, so one of them is wrong; the device may run faster than the "
         "clock that it reports";
}

std::optional<std::string> fault_in(const results::Check& check, const Work& work) {
  std::vector<std::string> faults;
  if (check.checked == 0 && !work.is_unchecked) faults.emplace_back("no output was checked");
  if (check.wrong != 0) faults.push_back(differences_text(check));
  if (check.stray_bytes != 0) {
    faults.push_back(fmt::format("{} bytes were written outside the output", check.stray_bytes));
  }
  if (faults.empty()) return std::nullopt;
  return fmt::to_string(fmt::join(faults, "; "));
}

/// Gives the row its check and its status, and tells whether it may have figures.
bool passes(const Work& work, Workload& workload, const Stream& stream, const Options& options,
            results::Row& row) {
  using enum results::Status;
  row.check = workload.check(stream);
  row.check->launches = row.check->launches.value_or(1);
  row.check->input_sets = row.check->input_sets.value_or(1);
  row.message = fault_in(*row.check, work);
  if (row.instructions.size() == 1 && row.check->reference.starts_with(row.instructions[0])) {
    row.check->scope =
        fmt::format("cpu calls {} itself, so the check covers only its split across threads",
                    row.instructions[0]);
  }
  row.status = ok;
  workload.annotate(row);
  if (row.status == unchecked) return options.unchecked;
  row.status = row.message ? wrong : work.is_unchecked ? unchecked : ok;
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
  return !job.hot_cache && (cost.unit_ops == 0 || job.work.wants_clean_cache) && bytes > 0 &&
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

std::string differences_text(const results::Check& check) {
  std::string text =
      fmt::format("{} of {} outputs differ from {}", check.wrong, check.checked, check.reference);
  if (check.mismatches.empty()) return text;
  const results::Mismatch& first = check.mismatches[0];
  if (first.sm) return fmt::format("{}, the first on SM {}", text, *first.sm);
  return first.address ? fmt::format("{}, the first at address {:#x}", text, *first.address) : text;
}

PacingSensor pacing_sensor(const DeviceInfo& device) {
  return
      [telemetry = std::shared_ptr(device::telemetry_of(device))] { return telemetry->pacing(); };
}

results::Row measure(results::Row row, const Job& job, const Options& options) {
  const Stream stream = job.stream.value_or(Stream::default_of(job.device));
  row.notes.insert(row.notes.end(), job.work.notes.begin(), job.work.notes.end());
  // The meter reads idle power when it is made, so that comes before any work.
  energy::Meter* meter = nullptr;
  if ((options.energy || job.work.is_about_energy) && !options.profile)
    using_sensor(job, row, [&] { meter = &job.meter(job.device); });
  if (job.work.launch) row.kernel = describe_kernel(job.device, job.work, *job.work.launch);
  if (row.kernel && row.kernel->compiler &&
      !job.device.info().compiler.starts_with(*row.kernel->compiler))
    row.notes.push_back("compiled by " + *row.kernel->compiler);
  auto workload = job.prepare();
  if (job.progress) workload->progress = job.progress;
  Samples samples = sample(job, *workload, stream, options, row);

  if (!passes(job.work, *workload, stream, options, row)) return row;
  if (meter != nullptr && !samples.is_hopeless) {
    results::Row with_energy = row;
    system::on_threads(job.threads, [&] {
      using_sensor(job, with_energy,
                   [&] { add_energy(job, *meter, *workload, stream, with_energy); });
    });
    if (!passes(job.work, *workload, stream, options, row)) return row;
    row = std::move(with_energy);
  }

  row.rate = rate_of(job, samples.time.value().median, samples.highest_clock_hz);
  row.throttles = std::move(samples.throttles);
  if (job.work.takes_slower_path) row.traits.push_back(results::Trait::slower_path);
  row.time = std::move(samples.time);
  describe_slowest_step(job, row);
  row.warnings.insert(row.warnings.end(), job.work.warnings.begin(), job.work.warnings.end());
  row.warnings.insert(row.warnings.end(), samples.warnings.begin(), samples.warnings.end());
  if (is_over_limit(row)) row.warnings.emplace_back(why_over_limit(job, row));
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
