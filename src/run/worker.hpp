// The worker's side: it takes rows that name a case, and sends them back measured. A line that is
// only a number tells its progress.
#pragma once

#include "measure/measure.hpp"
#include "suites/benchmark.hpp"

namespace kerngauge::run {

/// Measures in this process. Whatever goes wrong becomes the row's status and message.
results::Row measure_row(const suites::Benchmark& benchmark, const std::function<Device()>& open,
                         results::Row row, const measure::Options& options,
                         const measure::Progress& progress = {});

/// Builds the rows' kernels across threads, so that measuring them need not.
void compile_ahead(const suites::Catalog& catalog, const Device& device,
                   std::span<const results::Row> rows, const measure::Progress& progress,
                   Seconds timeout);

/// Serves the parent until it hangs up or dies.
void serve(const suites::Catalog& catalog, measure::Options options, int parent);

}  // namespace kerngauge::run
