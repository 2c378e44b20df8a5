#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace kerngauge::cli {
namespace {

std::atomic<int> stop_signal = 0;

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // One that was ignored, as under nohup, stays so.
    if (std::signal(number, [](int caught) { stop_signal = caught; }) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
}

bool is_signalled() { return stop_signal != 0; }

void die_if_signalled() {
  if (!is_signalled()) return;
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

}  // namespace kerngauge::cli
