#include "run/runner.hpp"

#include <utility>

#include "results/grouping.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::run {
namespace {

/// NVRTC builds on all threads at once, so the kernels of many rows are built together.
std::span<const results::Row> rows_to_compile(const DeviceInfo& device,
                                              std::span<const results::Row> rows,
                                              std::size_t next) {
  const std::size_t at_once = std::size_t{8} * system::thread_count();
  if (!device::traits_of(device.api).builds_in_parallel || next % at_once != 0) return {};
  return rows.subspan(next, std::min(at_once, rows.size() - next));
}

/// The memory suite comes first in a run, so its rows set the peak that later ones are held
/// against.
void relate_to_memory(results::Row& row, double& peak) {
  if (!row.rate || !row.rate->memory_bytes_per_s) return;
  if (row.is(results::Trait::streaming)) {
    // A small row is bound by its launch.
    if (is_default(row, "bytes") || results::number(row.params, "bytes") >= GiB)
      peak = std::max(peak, *row.rate->memory_bytes_per_s);
  } else if (peak > 0) {
    row.rate->memory_share = *row.rate->memory_bytes_per_s / peak;
  }
}

std::string key_of(const results::Row& row) {
  return row.device + '\n' + case_of(row, results::DefaultSizes::count);
}

}  // namespace

Runner::Runner(results::Document begun, const measure::Options& options, Observer observer,
               WorkerCommand command)
    : document(std::move(begun)),
      options_(options),
      observer_(std::move(observer)),
      command_(std::move(command)) {
  for (const results::Row& row : document.results) cases_.insert(key_of(row));
  observer_.begun(document);
}

std::optional<results::Row> Runner::attempt(results::Row row,
                                            std::span<const results::Row> to_compile,
                                            const Pace& pace) {
  try {
    if (!worker_) worker_.emplace(options_, command_);
    // What goes wrong here is left for its own row to meet.
    if (command_.compiles_ahead && !to_compile.empty() &&
        !worker_->compile_ahead({to_compile.begin(), to_compile.end()}, observer_.wants_stop,
                                observer_.advanced))
      worker_.emplace(options_, command_);
    return worker_->measure(row, pace, observer_.wants_stop, observer_.advanced);
  } catch (const std::exception& error) {
    row.status = results::Status::error;
    row.message = error.what();
    return row;
  }
}

void Runner::relate_to_peaks() {
  const std::span all(document.results);
  ++unsettled_;
  for (results::Row& row : all.last(peaks_.learn_from(all.back()) ? unsettled_ : 1))
    peaks_.relate(row);
}

void Runner::settle(std::span<const results::Row> planned) {
  for (; unsettled_ > 0; --unsettled_) {
    const results::Row& row = document.results[document.results.size() - unsettled_];
    if (awaits_a_peak(row, planned)) return;
    if (observer_.settled) observer_.settled(document, row);
  }
}

bool Runner::measure(const DeviceInfo& device, std::span<const results::Row> rows,
                     const Pacer& pacer) {
  if (std::exchange(device_, device.id) != device.id) {
    worker_.reset();
    memory_peak_ = 0;
    peaks_ = Peaks(device.compute_units);
  }
  std::vector<results::Row>& all = document.results;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::optional<Pace> pace = pacer ? pacer(rows[index]) : Pace{options_.min_time};
    if (!pace) break;
    observer_.starting(rows[index]);
    auto row = attempt(rows[index], rows_to_compile(device, rows, index), *pace);
    if (!row) {
      settle({});
      return false;
    }
    if (row->stage == "spec" && std::ranges::none_of(all, [](const results::Row& other) {
          return other.check.has_value();
        }))
      throw InvalidArgument(row->message.value());
    relate_to_memory(*row, memory_peak_);
    // What a kernel remembers may outlive its row, and would make the next row's inputs seen ones.
    if ((row->status == results::Status::error && !row->stage) ||
        (row->check && row->check->remembers))
      worker_.reset();
    if (!cases_.insert(key_of(*row)).second) {
      std::erase_if(all, [&](const results::Row& other) {
        return other.params == row->params && other.benchmark == row->benchmark &&
               other.device == row->device;
      });
    }
    all.push_back(std::move(*row));
    relate_to_peaks();
    observer_.finished(document);
    settle(rows.subspan(index + 1));
  }
  settle({});
  return true;
}

bool succeeded(const results::Document& document) {
  return document.complete && std::ranges::any_of(document.results, results::is_measured) &&
         std::ranges::none_of(document.results, results::has_failed);
}

}  // namespace kerngauge::run
