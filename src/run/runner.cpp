#include "run/runner.hpp"

#include <fmt/chrono.h>

#include "run/worker_process.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::run {
namespace {

template <class T>
std::optional<T> if_told(const T& value) {
  return value == T{} ? std::nullopt : std::optional(value);
}

results::Device record_of(const DeviceInfo& info) {
  return {.id = info.id,
          .name = info.name,
          .host = host_name(),
          .driver = info.driver,
          .compiler = if_told(info.compiler),
          .uuid = if_told(info.uuid),
          .compute_units = if_told(info.compute_units),
          .clock_hz = if_told(info.clock_hz),
          .memory_bytes = if_told(info.memory_bytes)};
}

/// NVRTC builds on all threads at once, so the kernels of many rows are built together.
std::vector<results::Row> rows_to_compile(const DevicePlan& part, std::size_t next) {
  const std::size_t at_once = std::size_t{4} * system::thread_count();
  if (part.device.api != Api::cuda || next % at_once != 0) return {};
  const auto rows = std::span(part.rows).subspan(next, std::min(at_once, part.rows.size() - next));
  return {rows.begin(), rows.end()};
}

std::optional<results::Row> attempt(std::optional<WorkerProcess>& worker, const DevicePlan& part,
                                    std::size_t index, const measure::Options& options,
                                    const Observer& observer) {
  results::Row row = part.rows[index];
  try {
    if (!worker) worker.emplace(options);
    // What goes wrong here is left for its own row to meet.
    const auto ahead = rows_to_compile(part, index);
    if (!ahead.empty() && !worker->compile_ahead(ahead, observer.wants_stop, observer.advanced))
      worker.emplace(options);
    return worker->measure(row, observer.wants_stop, observer.advanced);
  } catch (const std::exception& error) {
    row.status = results::Status::error;
    row.message = error.what();
    return row;
  }
}

/// The memory suite comes first in a run, so its rows set the peak that later ones are held
/// against.
void relate_to_memory(results::Row& row, double& peak) {
  if (!row.rate || !row.rate->memory_bytes_per_s) return;
  if (row.benchmark.starts_with("memory/")) {
    // A roofline's row may be bound by its arithmetic, and a small one by its launch.
    const bool large = std::ranges::count(row.defaults, "bytes") != 0 ||
                       results::number(row.params, "bytes") >= GiB;
    if (large && row.benchmark != "memory/roofline")
      peak = std::max(peak, *row.rate->memory_bytes_per_s);
  } else if (peak > 0) {
    row.rate->memory_share = *row.rate->memory_bytes_per_s / peak;
  }
}

}  // namespace

results::Document carry_out(const Plan& plan, const measure::Options& options,
                            std::vector<std::string> command, const Observer& observer) {
  results::Document document{.version = KERNGAUGE_VERSION,
                             .command = std::move(command),
                             .seed = options.seed,
                             .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))};
  for (const DevicePlan& part : plan) document.devices.push_back(record_of(part.device));
  observer.begun(document);
  for (const DevicePlan& part : plan) {
    std::optional<WorkerProcess> worker;
    double memory_peak = 0;
    for (std::size_t index = 0; index < part.rows.size(); ++index) {
      observer.starting(part.rows[index]);
      auto row = attempt(worker, part, index, options, observer);
      if (!row) return document;
      relate_to_memory(*row, memory_peak);
      document.results.push_back(std::move(*row));
      observer.finished(document);
      if (document.results.back().status == results::Status::error) worker.reset();
    }
  }
  document.complete = true;
  return document;
}

bool succeeded(const results::Document& document) {
  const auto has = [&](results::Status status) {
    return std::ranges::count(document.results, status, &results::Row::status) > 0;
  };
  return document.complete && has(results::Status::ok) && !has(results::Status::wrong) &&
         !has(results::Status::error);
}

}  // namespace kerngauge::run
