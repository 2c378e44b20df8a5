// Carries out a plan, a row at a time.
#pragma once

#include <functional>

#include "measure/measure.hpp"
#include "run/plan.hpp"

namespace kerngauge::run {

struct Observer {
  std::function<void(const results::Document& with_no_rows)> begun;
  std::function<void(const results::Row& next)> starting;
  measure::Progress advanced;
  /// The new row is the document's last.
  std::function<void(const results::Document& so_far)> finished;
  std::function<bool()> wants_stop;
};

/// `command` is recorded in the document, which is not `complete` if the observer stopped the run.
results::Document carry_out(const Plan& plan, const measure::Options& options,
                            std::vector<std::string> command, const Observer& observer);

/// Whether something was measured and nothing was wrong or failed.
bool succeeded(const results::Document& document);

}  // namespace kerngauge::run
