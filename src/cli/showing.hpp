// What the commands that measure share: the table, the progress line, the outputs and the signals.
#pragma once

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "run/runner.hpp"

namespace kerngauge::cli {

/// Throws InvalidArgument for options that do not go together.
void check_options(const measure::Options& options);

/// Shows the run that `carry_out` makes, of about `total` rows, and writes the outputs.
ExitStatus show_run(const Arguments& arguments, Outputs& outputs, std::size_t total,
                    const std::function<results::Document(const run::Observer&)>& carry_out);

}  // namespace kerngauge::cli
