// What a benchmark must provide in order to be measured.
#pragma once

#include <functional>
#include <kerngauge/stream.hpp>
#include <optional>
#include <string>

#include "device/backend.hpp"
#include "device/launch.hpp"
#include "measure/clock.hpp"
#include "measure/options.hpp"
#include "results/results.hpp"

namespace kerngauge::measure {

namespace energy {
class Session;
}

/// Describes one launch. It must depend only on the params and the device's properties.
struct Work {
  double amount = 0;
  std::string unit;  ///< The unit of the rate, which is `amount` per second, such as "B/s".
  /// The kernel to launch. If the work has several kernels, give the costliest here, with the cost
  /// of them all, and list the rest in `other_programs`. Work with neither a `launch` nor a
  /// `queued_cost` is driven by the host and timed by the host's clock.
  std::optional<device::Launch> launch;
  std::vector<device::Program> other_programs;
  /// Every launch of a job that has several. Each is then also timed alone, through `launch_steps`.
  std::vector<device::Launch> steps;
  /// Kernels that the measurement needs but does not time, such as those of the check. They are
  /// listed so that they can be compiled ahead with the others.
  std::vector<device::Program> helper_programs;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// Show the upload and download times in the table, beside the kernel's time.
  bool shows_transfers = false;
  /// The cost of work that has no `launch` but is queued on the stream, such as a copy. Set it to
  /// have that work timed as a kernel is.
  std::optional<device::Cost> queued_cost;
  /// The row's limit and the text that explains it, for work whose limit does not follow from a
  /// cost.
  std::optional<std::pair<double, std::string>> limit;
  /// A user's operations for each byte, which place the row on the roofline.
  std::optional<double> intensity;
  /// Never flush L2 for this row, even with cache=cold.
  bool hot_cache = false;
  /// Flush L2 by reading instead of writing. Like a profiler's flush, that leaves no dirty lines to
  /// be written back while the kernel runs.
  bool wants_clean_cache = false;
  /// Show the time of one operation instead of a rate.
  bool is_latency = false;
  /// The row is a soak. It runs for `min_time`, however long that is, and noisy samples do not
  /// extend it. Its load comes in pulses for the last quarter of that time.
  bool is_soak = false;
  /// The work stays far under its limit, because the peak takes instructions that it does not use.
  bool takes_slower_path = false;
  /// The row needs a power sensor, and waits for a steady temperature.
  bool is_about_energy = false;
  /// Some output has no reference, and the user has asked to measure the row anyway.
  bool is_unchecked = false;
  /// The cost of the native code that `cpu` runs in place of a kernel. No limit follows from it.
  device::Cost native_cost;
  /// The cache from which every byte of `amount` is read.
  std::optional<results::Resource> rereads;
  /// The bytes that the row's data take up in a cache, where that is not the cost's memory bytes.
  std::optional<std::uint64_t> footprint;
  /// Set this to false if the cost does not show what the row draws on, as when it counts the same
  /// data many times. The row is then not set against a measured peak by its cost.
  bool cost_tells_draws = true;

  [[nodiscard]] std::optional<device::Cost> cost() const {
    return launch ? launch->cost : queued_cost;
  }

  /// Adapts this description to the device. `cpu` runs native code and queues nothing, so there
  /// `launch`, `other_programs` and `queued_cost` are cleared, and the cost becomes `native_cost`.
  [[nodiscard]] Work as_run_on(const DeviceInfo& device) && {
    if (!device::runs_kernels(device)) {
      native_cost = cost().value_or(native_cost);
      launch.reset();
      other_programs.clear();
      queued_cost.reset();
    }
    return std::move(*this);
  }
};

/// Reports how much of a long step is done, from 0 to 1. Each call restarts the row's timeout.
using Progress = std::function<void(double share)>;

/// One configuration of a benchmark, with its data on the device and ready to launch.
class Workload : public device::Resource {
 public:
  /// Called once, before any launch.
  virtual void begin(const Options& /*options*/) {}
  /// Resets any data that a launch both reads and writes. Called before each launch, and not timed.
  virtual void restore(const Stream& /*stream*/) {}
  virtual void launch(const Stream& stream) = 0;
  /// Launches only the `Work::steps` from `first` up to `end`.
  virtual void launch_steps(std::size_t /*first*/, std::size_t /*end*/) {}
  /// Overwrites the outputs, so that a check can pass only on what a later launch writes.
  virtual void spoil_outputs(const Stream& stream) = 0;
  virtual results::Check check(const Stream& stream) = 0;

  /// While a row is sampled, these two are called before and after each launch, and are not timed.
  /// `after_launch` gets the time of the launch if it is known, and returns false to end the
  /// sampling.
  virtual void before_launch(const Stream& stream) { restore(stream); }
  virtual bool after_launch(std::optional<Seconds> /*time*/) { return true; }
  /// Return true if the workload checks every launch itself. `spoil_outputs` is then not called
  /// before the last sample.
  [[nodiscard]] virtual bool checks_each_launch() const { return false; }
  /// The workload's own clock, or null to have its launches timed in the usual way.
  virtual Clock* clock() { return nullptr; }
  /// Called after the sampling and before `check`. It may call `launch_once` to time further
  /// launches, which do not count as samples.
  virtual void after_sampling(Seconds /*median*/, const std::function<Seconds()>& /*launch_once*/) {
  }

  /// Called periodically during a soak. Return true to end the soak at once, so that its faults are
  /// reported and not lost if the run is stopped later.
  virtual bool has_found_faults(const Stream& /*stream*/) { return false; }

  /// Called after `check`, to add any further findings to the row. Setting `row.message` makes the
  /// row `wrong`. The exception is a check that could not fail: to report that, also set the status
  /// `unchecked`.
  virtual void annotate(results::Row& /*row*/) const {}
  /// The times of uploading the inputs and downloading the outputs. Called after `check`.
  [[nodiscard]] virtual std::optional<results::Transfers> transfers() const { return {}; }
  /// Times and checks other ways to do the same work. Called only after a check that passed.
  virtual std::vector<results::Comparison> comparisons(const Stream& /*stream*/) { return {}; }

  /// Called after the energy window, while the device is still warm. It may run further loads and
  /// add to `row.energy`. The next call of `check` must cover those loads too.
  virtual void study(energy::Session& /*session*/, results::Row& /*row*/) {}

  /// Times the CPU baseline, given `Work::amount`. The workload is destroyed before this function
  /// is called, so that the two never hold memory together. So the function must not refer to the
  /// workload.
  using BaselineTimer = std::function<results::Baseline(double amount)>;
  [[nodiscard]] virtual BaselineTimer baseline() const { return {}; }

  Progress progress = [](double /*share*/) {};
};

/// Describes a failed check, such as "3 of 100 outputs differ from OpenSSL".
std::string differences_text(const results::Check& check);

}  // namespace kerngauge::measure
