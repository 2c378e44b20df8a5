#include "run/worker_process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <kerngauge/error.hpp>
#include <thread>

#include "results/json.hpp"
#include "results/reading.hpp"
#include "system/spawn.hpp"

namespace kerngauge::run {
namespace {

using namespace std::chrono_literals;

/// Enough for a profiler or a sanitizer to write its report.
constexpr Seconds time_to_leave = 10s;

std::string obituary(int status) {
  if (!WIFSIGNALED(status))
    return fmt::format("the worker left with status {}", WEXITSTATUS(status));
  return fmt::format("the worker died of signal {} ({}){}", WTERMSIG(status),
                     strsignal(WTERMSIG(status)),
                     WTERMSIG(status) == SIGKILL ? "; the host may be out of memory" : "");
}

}  // namespace

WorkerProcess::WorkerProcess(const measure::Options& options, const WorkerCommand& command)
    : timeout_(options.timeout), patience_(command.timeouts_to_start * options.timeout) {
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.end(), {fmt::format("--parent={}", getpid()),
                                     fmt::format("--min-time={:f}s", options.min_time.count()),
                                     fmt::format("--timeout={:f}s", options.timeout.count()),
                                     fmt::format("--seed={}", options.seed)});
  if (options.profile) arguments.emplace_back("--profile");
  if (options.energy) arguments.emplace_back("--energy");
  if (options.unchecked) arguments.emplace_back("--unchecked");
  if (options.may_end_early) arguments.emplace_back("--may-end-early");
  const system::Child child = system::spawn(command.file.c_str(), std::move(arguments));
  id_ = child.id;
  channel_.emplace(child.socket);
}

WorkerProcess::~WorkerProcess() {
  if (id_ != 0) end(time_to_leave);
}

int WorkerProcess::end(Seconds grace) {
  channel_.reset();
  int status = 0;
  const auto gone_within = [&](Seconds patience) {
    for (const Stopwatch watch; watch.elapsed() < patience; std::this_thread::sleep_for(1ms)) {
      if (waitpid(id_, &status, WNOHANG) != 0) return true;
    }
    return false;
  };
  if (!gone_within(grace)) {
    kill(id_, SIGKILL);
    gone_within(time_to_leave);  // One that is stuck in a driver may never go.
  }
  id_ = 0;
  return status;
}

std::optional<results::Row> WorkerProcess::measure(const results::Row& row, const Pace& pace,
                                                   const std::function<bool()>& stop,
                                                   const measure::Progress& progress) {
  channel_.value().send(fmt::format("{}{} {} {:d}", pace_request, pace.min_time.count(),
                                    pace.give_up.value_or(Seconds(0)).count(), pace.host_clock));
  return ask(to_json(row), row, stop, progress);
}

bool WorkerProcess::compile_ahead(const std::vector<results::Row>& rows,
                                  const std::function<bool()>& stop,
                                  const measure::Progress& progress) {
  const auto answer = ask(fmt::format("{}{}", compile_request, to_json(rows)), {}, stop, progress);
  return answer && answer->status == results::Status::ok;
}

std::optional<std::string> WorkerProcess::answer_to(const std::string& request,
                                                    const std::function<bool()>& stop,
                                                    const measure::Progress& progress) {
  Channel& channel = channel_.value();
  channel.send(request);
  for (Seconds waited{0}; !stop() && !channel.closed() && waited < patience_;) {
    const Stopwatch watch;
    auto line = channel.receive(50ms);
    waited += std::min<Seconds>(watch.elapsed(), 200ms);  // Time under Ctrl-Z does not count.
    if (!line) continue;
    waited = {};
    patience_ = timeout_;
    if (line->starts_with('{')) return line;
    progress(std::stod(*line));
  }
  const bool died = channel.closed();
  const int status = end(died ? time_to_leave : 0s);
  if (stop()) return std::nullopt;
  throw Error(died ? obituary(status)
                   : fmt::format("no result within {:g} s; if it is only slow, raise --timeout",
                                 patience_.count()));
}

std::optional<results::Row> WorkerProcess::ask(const std::string& request, results::Row row,
                                               const std::function<bool()>& stop,
                                               const measure::Progress& progress) {
  try {
    const auto answer = answer_to(request, stop, progress);
    return answer ? std::optional(results::row_from_json(*answer)) : std::nullopt;
  } catch (const Error& failure) {
    row.status = results::Status::error;
    row.message = failure.what();
    return row;
  }
}

}  // namespace kerngauge::run
