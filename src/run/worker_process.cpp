#include "run/worker_process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "results/json.hpp"
#include "results/reading.hpp"

namespace kerngauge::run {
namespace {

using namespace std::chrono_literals;

/// Enough for a profiler or a sanitizer to write its report.
constexpr Seconds time_to_leave = 10s;

pid_t spawn(std::vector<std::string> arguments, int channel) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& text) { return text.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel, worker_descriptor);
  // What a kernel prints must not land in results on standard output.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

  // Ctrl-C reaches the whole process group; the parent alone decides what follows.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t id = 0;
  // By this name it is found even after a rebuild has replaced its file.
  const int error =
      posix_spawn(&id, "/proc/self/exe", &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
  return id;
}

std::string obituary(int status) {
  if (!WIFSIGNALED(status))
    return fmt::format("the worker left with status {}", WEXITSTATUS(status));
  return fmt::format("the worker died of signal {} ({}){}", WTERMSIG(status),
                     strsignal(WTERMSIG(status)),
                     WTERMSIG(status) == SIGKILL ? "; the host may be out of memory" : "");
}

}  // namespace

WorkerProcess::WorkerProcess(const measure::Options& options,
                             const std::vector<std::string>& own_arguments)
    : timeout_(options.timeout) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  channel_.emplace(ends[0]);
  const Channel theirs(ends[1]);
  std::vector<std::string> arguments{"kerngauge",
                                     "worker",
                                     fmt::format("--parent={}", getpid()),
                                     fmt::format("--min-time={:f}s", options.min_time.count()),
                                     fmt::format("--timeout={:f}s", options.timeout.count()),
                                     fmt::format("--seed={}", options.seed)};
  if (options.profile) arguments.emplace_back("--profile");
  if (options.energy) arguments.emplace_back("--energy");
  arguments.insert(arguments.end(), own_arguments.begin(), own_arguments.end());
  id_ = spawn(std::move(arguments), theirs.descriptor());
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
  channel_.value().send(fmt::format("{}{} {}", pace_request, pace.min_time.count(),
                                    pace.give_up.value_or(Seconds(0)).count()));
  return ask(to_json(row), row, stop, progress);
}

bool WorkerProcess::compile_ahead(const std::vector<results::Row>& rows,
                                  const std::function<bool()>& stop,
                                  const measure::Progress& progress) {
  const auto answer = ask(fmt::format("{}{}", compile_request, to_json(rows)), {}, stop, progress);
  return answer && answer->status == results::Status::ok;
}

std::optional<results::Row> WorkerProcess::ask(const std::string& request, results::Row row,
                                               const std::function<bool()>& stop,
                                               const measure::Progress& progress) {
  Channel& channel = channel_.value();
  channel.send(request);
  for (Seconds waited{0}; !stop() && !channel.closed() && waited < timeout_;) {
    const Stopwatch watch;
    const auto line = channel.receive(50ms);
    if (line && line->starts_with('{')) return results::row_from_json(*line);
    waited += std::min<Seconds>(watch.elapsed(), 200ms);  // Time under Ctrl-Z does not count.
    if (line) {
      progress(std::stod(*line));
      waited = {};
    }
  }
  const bool died = channel.closed();
  const int status = end(died ? time_to_leave : 0s);
  if (stop()) return std::nullopt;
  row.status = results::Status::error;
  row.message = died ? obituary(status)
                     : fmt::format("no result within {:g} s; if it is only slow, raise --timeout",
                                   timeout_.count());
  return row;
}

}  // namespace kerngauge::run
