// What the measuring routine needs of a benchmark.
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

/// What one launch does. It follows from the params and the device's properties.
struct Work {
  double amount = 0;
  std::string unit;  ///< Of the amount over time.
  /// Without a kernel or a `queued_cost` the host drives the work, and times it.
  /// Where there are several, this is the costliest, with the cost of them all.
  std::optional<device::Launch> launch;
  std::vector<device::Program> other_programs;
  /// Kernels that serve the measuring, and may be compiled ahead with the others.
  std::vector<device::Program> helper_programs;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  bool shows_transfers = false;
  /// Of copies that are queued as a kernel would be.
  std::optional<device::Cost> queued_cost;
  /// A rate and its basis, where no cost gives them.
  std::optional<std::pair<double, std::string>> limit;
  /// Whatever the `cache` axis says.
  bool hot_cache = false;
  /// The flush reads, as a profiler's leaves nothing to be written back while the kernel runs.
  bool wants_clean_cache = false;
  bool is_latency = false;
  /// It runs for the least time, however long that is, and no longer for being noisy.
  bool is_soak = false;
  /// The row needs a sensor, and waits for a steady temperature.
  bool is_about_energy = false;
  /// Some output has nothing to be checked against, and the user has said that this is all right.
  bool is_unchecked = false;

  [[nodiscard]] std::optional<device::Cost> cost() const {
    return launch ? launch->cost : queued_cost;
  }

  /// A device that runs no kernels runs their native twins, and queues nothing.
  [[nodiscard]] Work as_run_on(const DeviceInfo& device) && {
    if (!device::runs_kernels(device)) {
      launch.reset();
      other_programs.clear();
      queued_cost.reset();
    }
    return std::move(*this);
  }
};

/// Told the share that is done of a long step. Each call gives the row its whole timeout again.
using Progress = std::function<void(double share)>;

/// A benchmark with its data on the device.
class Workload : public device::Resource {
 public:
  /// Called once, before any launch.
  virtual void begin(const Options& /*options*/) {}
  /// Puts back what a launch both reads and writes. It comes before each, and is not timed.
  virtual void restore(const Stream& /*stream*/) {}
  virtual void launch(const Stream& stream) = 0;
  /// Overwrites the outputs, so that a check can pass only on what a later launch writes.
  virtual void spoil_outputs(const Stream& stream) = 0;
  virtual results::Check check(const Stream& stream) = 0;

  /// While a row is sampled, these two come around each launch, outside its time. The second is
  /// told that time where it is known, and gives false to end the sampling.
  virtual void before_launch(const Stream& stream) { restore(stream); }
  virtual bool after_launch(std::optional<Seconds> /*time*/) { return true; }
  /// If so, the outputs need no spoiling before the last launch.
  [[nodiscard]] virtual bool checks_each_launch() const { return false; }
  /// Null if its launches are timed in the usual way.
  virtual Clock* clock() { return nullptr; }
  /// May time further launches, which are no samples. It comes before the check.
  virtual void after_sampling(Seconds /*median*/, const std::function<Seconds()>& /*launch_once*/) {
  }

  /// Asked now and then during a soak, which then ends: a stop must not lose what it has found.
  virtual bool has_found_faults(const Stream& /*stream*/) { return false; }

  /// Adds what the check found beyond its counts. A message makes the row `wrong`, unless
  /// the check has a flaw and this sets the status `unchecked`.
  virtual void annotate(results::Row& /*row*/) const {}
  /// Asked after the check.
  [[nodiscard]] virtual std::optional<results::Transfers> transfers() const { return {}; }
  /// Other ways to do the same work, each timed and checked. Asked after a check that passed.
  virtual std::vector<results::Comparison> comparisons(const Stream& /*stream*/) { return {}; }

  /// Runs further loads while the device is still warm, and adds to the row's `energy`. The check
  /// that follows must cover them.
  virtual void study(energy::Session& /*session*/, results::Row& /*row*/) {}

  /// Times the same work on the CPU, given its amount. It is called after the workload is gone,
  /// so that the two never hold memory together.
  using BaselineTimer = std::function<results::Baseline(double amount)>;
  [[nodiscard]] virtual BaselineTimer baseline() const { return {}; }

  Progress progress = [](double /*share*/) {};
};

/// As in "3 of 100 outputs differ from OpenSSL".
std::string differences_text(const results::Check& check);

}  // namespace kerngauge::measure
