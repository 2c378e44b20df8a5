#include "cli/showing.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "cli/screen.hpp"
#include "cli/signals.hpp"
#include "cli/traces.hpp"
#include "device/registry.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"

namespace kerngauge::cli {

void mention_unusable_gpus(const Arguments& arguments) {
  if (!arguments.devices.empty() && std::ranges::count(arguments.devices, "all") == 0) return;
  const device::Survey& cuda = device::survey(Api::cuda);
  if (!cuda.has_driver) return;
  for (const auto& problem : cuda.problems) put(stderr, report::wrapped("kerngauge: ", problem));
}

void check_options(const measure::Options& options) {
  if (options.timeout < 2 * options.min_time) {
    throw InvalidArgument(
        fmt::format("--timeout ({:g} s) must be at least twice --min-time ({:g} s)",
                    options.timeout.count(), options.min_time.count()));
  }
}

bool show_whole(const results::Document& document, const Outputs& outputs, bool with_rows) {
  const bool written = outputs.finish(document);
  report::Table table(wants_colour(outputs.screen()));
  if (with_rows) put(outputs.screen(), table.add_all_rows(document));
  put(outputs.screen(), table.close(document));
  return written;
}

ExitStatus show_run(const Arguments& arguments, Outputs& outputs, std::size_t total,
                    const std::function<results::Document(const run::Observer&)>& carry_out) {
  Traces traces(arguments.traces);
  mention_unusable_gpus(arguments);

  std::size_t started = 0;
  std::FILE* screen = outputs.screen();
  report::Table table(wants_colour(screen));
  ProgressLine progress;
  catch_stop_signals();
  const results::Document document =
      carry_out({.begun =
                     [&](const results::Document& begun) {
                       // A spec's fault may show only with the first row, and must leave the files
                       // as they are.
                       if (!begun.tuning) outputs.checkpoint(begun);
                     },
                 .starting =
                     [&](const results::Row& row) {
                       total = std::max(total, ++started);
                       progress.begin(
                           fmt::format("[{}/{}] {} {}", started, total, row.device, row.benchmark));
                     },
                 .advanced = [&](double share) { progress.advance(share); },
                 .finished =
                     [&](const results::Document& so_far) {
                       outputs.checkpoint(so_far);
                       traces.add_last_row(so_far);
                     },
                 .settled =
                     [&](const results::Document& so_far, const results::Row& row) {
                       ProgressLine::clear();
                       put(screen, table.add_next_row(so_far, row));
                     },
                 .wants_stop =
                     [&] {
                       outputs.catch_up();
                       return is_signalled();
                     }});

  ProgressLine::clear();
  const bool written = outputs.finish(document) && traces.all_written();
  put(screen, table.close(document));
  die_if_signalled();
  return written && run::succeeded(document) ? all_well : failed;
}

}  // namespace kerngauge::cli
