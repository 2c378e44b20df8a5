// The parent's side of a worker. A fault poisons a process and a hung kernel cannot be stopped from
// inside it, so each device is measured in one that can be replaced.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>

#include "measure/measure.hpp"
#include "run/channel.hpp"

namespace kerngauge::run {

/// What may differ from row to row, of measure::Options.
struct Pace {
  Seconds min_time;
  std::optional<Seconds> give_up;
  bool host_clock = false;
};

/// How a worker is started. The options follow its arguments.
struct WorkerCommand {
  /// By this name the program is found even after a rebuild has replaced its file.
  std::string file = "/proc/self/exe";
  std::vector<std::string> arguments{"kerngauge", "worker"};
  /// How many timeouts may pass before its first line.
  unsigned timeouts_to_start = 1;
  bool compiles_ahead = true;
};

class WorkerProcess {
 public:
  WorkerProcess(const measure::Options& options, const WorkerCommand& command);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// The measured row, or an `error` row if the worker dies or overruns the timeout; after an
  /// error with no stage the worker is of no more use. Nothing if `stop` comes first.
  std::optional<results::Row> measure(const results::Row& row, const Pace& pace,
                                      const std::function<bool()>& stop,
                                      const measure::Progress& progress);

  /// Has it build the rows' kernels. After false, the worker is of no more use.
  bool compile_ahead(const std::vector<results::Row>& rows, const std::function<bool()>& stop,
                     const measure::Progress& progress);

  /// The worker's answer, which is a JSON object; nothing if `stop` comes first. Throws Error if
  /// the worker dies or overruns the timeout.
  std::optional<std::string> answer_to(const std::string& request,
                                       const std::function<bool()>& stop,
                                       const measure::Progress& progress);

 private:
  /// The worker's answer, or `row` as an error.
  std::optional<results::Row> ask(const std::string& request, results::Row row,
                                  const std::function<bool()>& stop,
                                  const measure::Progress& progress);
  /// Gives it `grace` to leave by itself, then kills it. Returns its wait status.
  int end(Seconds grace);

  Seconds timeout_;
  Seconds patience_;  ///< For its next line.
  std::optional<Channel> channel_;
  pid_t id_ = 0;
};

}  // namespace kerngauge::run
