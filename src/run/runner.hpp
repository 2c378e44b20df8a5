// Has rows measured in a worker, one at a time, and gathers them in a document.
#pragma once

#include <functional>
#include <set>

#include "measure/document.hpp"
#include "run/peaks.hpp"
#include "run/plan.hpp"
#include "run/worker_process.hpp"

namespace kerngauge::run {

struct Observer {
  std::function<void(const results::Document& with_no_new_rows)> begun;
  std::function<void(const results::Row& next)> starting;
  measure::Progress advanced;
  /// The new row is the document's last.
  std::function<void(const results::Document& so_far)> finished;
  /// Optional. It gets each row in order, once no later row can change that row's peak.
  std::function<void(const results::Document& so_far, const results::Row& row)> settled;
  std::function<bool()> wants_stop;
};

class Runner {
 public:
  Runner(results::Document begun, const measure::Options& options, Observer observer,
         WorkerCommand command = {});

  /// Asked before each row. Nothing ends the rows there.
  using Pacer = std::function<std::optional<Pace>(const results::Row& next)>;

  /// Each goes to the end of the document, in place of any for the same case. False if the observer
  /// stopped the run. Throws InvalidArgument if the first row to run finds a fault in a spec.
  bool measure(const DeviceInfo& device, std::span<const results::Row> rows,
               const Pacer& pacer = {});

  [[nodiscard]] const measure::Options& options() const { return options_; }

  results::Document document;

 private:
  std::optional<results::Row> attempt(results::Row row, std::span<const results::Row> to_compile,
                                      const Pace& pace);
  /// Sets the document's last row against the peaks, and the unsettled rows too if it raises one.
  void relate_to_peaks();
  /// Hands on the unsettled rows, up to the first that awaits a peak from a `planned` row.
  void settle(std::span<const results::Row> planned);

  measure::Options options_;
  Observer observer_;
  WorkerCommand command_;
  std::optional<WorkerProcess> worker_;
  std::string device_;           ///< The worker's.
  std::set<std::string> cases_;  ///< Those that the document has a row for.
  double memory_peak_ = 0;
  Peaks peaks_;
  std::size_t unsettled_ = 0;  ///< How many rows at the document's end are not yet settled.
};

/// Whether something was measured and nothing was wrong or failed.
bool succeeded(const results::Document& document);

}  // namespace kerngauge::run
