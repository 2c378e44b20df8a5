// Showing results, as they come or all at once, and writing them to the outputs.
#pragma once

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "run/runner.hpp"

namespace kerngauge::cli {

/// Throws InvalidArgument for options that do not go together.
void check_options(const measure::Options& options);

/// A user who has a GPU must not take the figures of another device for its own.
void mention_unusable_gpus(const Arguments& arguments);

/// Shows a document that is finished, and writes the outputs. False if one could not be written.
bool show_whole(const results::Document& document, const Outputs& outputs, bool with_rows);

/// Shows the run that `carry_out` makes, of about `total` rows, and writes the outputs.
ExitStatus show_run(const Arguments& arguments, Outputs& outputs, std::size_t total,
                    const std::function<results::Document(const run::Observer&)>& carry_out);

}  // namespace kerngauge::cli
