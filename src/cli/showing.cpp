#include "cli/showing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <kerngauge/error.hpp>

#include "cli/traces.hpp"
#include "device/registry.hpp"
#include "report/table.hpp"

namespace kerngauge::cli {
namespace {

volatile std::sig_atomic_t stop_signal = 0;

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // One that was ignored, as under nohup, stays so.
    if (std::signal(number, [](int caught) { stop_signal = caught; }) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
}

/// A shell's loop stops only if the program dies of the signal.
void die_if_signalled() {
  if (stop_signal == 0) return;
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

bool is_terminal(std::FILE* file) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(file)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool wants_colour(std::FILE* file) {
  const char* refusal = std::getenv("NO_COLOR");
  return is_terminal(file) && (refusal == nullptr || *refusal == '\0');
}

void put(std::FILE* file, const std::string& text) {
  std::fputs(text.c_str(), file);
  std::fflush(file);
}

/// Which row is running. A terminal has it as its last line; a log hears only of long steps.
class ProgressLine {
 public:
  void begin(std::string row) {
    row_ = std::move(row);
    since_logged_ = {};
    show(row_);
  }

  void advance(double share) {
    const std::string text = fmt::format("{} {:.0f}%", row_, 100 * share);
    show(text);
    if (is_terminal(stderr) || since_logged_.elapsed() < Seconds(10)) return;
    put(stderr, text + "\n");
    since_logged_ = {};
  }

  ~ProgressLine() { show(""); }

  static void show(const std::string& text) {
    if (is_terminal(stderr)) put(stderr, "\r\x1b[K" + text);
  }

 private:
  std::string row_;
  Stopwatch since_logged_;
};

/// A user who has a GPU must not take the figures of another device for its own.
void mention_unusable_gpus(const Arguments& arguments) {
  if (!arguments.devices.empty() && std::ranges::count(arguments.devices, "all") == 0) return;
  const device::Survey& cuda = device::survey(Api::cuda);
  if (!cuda.has_driver) return;
  for (const auto& problem : cuda.problems) put(stderr, report::wrapped("kerngauge: ", problem));
}

}  // namespace

void check_options(const measure::Options& options) {
  if (options.timeout < 2 * options.min_time) {
    throw InvalidArgument(
        fmt::format("--timeout ({:g} s) must be at least twice --min-time ({:g} s)",
                    options.timeout.count(), options.min_time.count()));
  }
}

ExitStatus show_run(const Arguments& arguments, Outputs& outputs, std::size_t total,
                    const std::function<results::Document(const run::Observer&)>& carry_out) {
  Traces traces(arguments.traces);
  mention_unusable_gpus(arguments);

  std::size_t started = 0;
  std::FILE* screen = outputs.takes_standard_output() ? stderr : stdout;
  report::Table table(wants_colour(screen));
  ProgressLine progress;
  catch_stop_signals();
  const results::Document document =
      carry_out({.begun = [&](const results::Document& begun) { outputs.begin(begun); },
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
                       ProgressLine::show("");
                       put(screen, table.add_last_row(so_far));
                     },
                 .wants_stop = [] { return stop_signal != 0; }});

  ProgressLine::show("");
  const bool written = outputs.finish(document) && traces.all_written();
  put(screen, table.close(document));
  die_if_signalled();
  return written && run::succeeded(document) ? all_well : failed;
}

}  // namespace kerngauge::cli
