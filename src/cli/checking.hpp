// What `check` does alike on one machine and over MPI.
#pragma once

#include "cli/outputs.hpp"
#include "run/checkup.hpp"

namespace kerngauge::cli {

/// The run that --against names. Throws InvalidArgument if it has nothing to hold a device against.
std::optional<results::Document> known_good(const Arguments& arguments);

/// Gives the verdicts, and shows and writes them.
ExitStatus conclude_check(results::Document document, const std::optional<results::Document>& good,
                          const Outputs& outputs);

}  // namespace kerngauge::cli
