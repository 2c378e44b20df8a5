// Timing a workload's launches until their median is known well enough.
#pragma once

#include "measure/measure.hpp"

namespace kerngauge::measure {

struct Samples {
  results::Time time;
  std::vector<std::string> warnings;
};

/// The last launch is timed, and made on spoilt outputs. On `cpu` the row gets its `instructions`.
Samples sample(const Job& job, Workload& workload, const Stream& stream, const Options& options,
               results::Row& row);

/// Whether every launch took longer than `options.give_up`.
bool is_hopeless(const std::vector<double>& samples, const Options& options);

}  // namespace kerngauge::measure
