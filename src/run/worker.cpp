#include "run/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <kerngauge/error.hpp>
#include <sstream>

#include "results/json.hpp"
#include "results/reading.hpp"
#include "run/channel.hpp"
#include "run/programs.hpp"
#include "suites/launch_axes.hpp"
#include "system/spawn.hpp"
#include "system/threads.hpp"

namespace kerngauge::run {
namespace {

/// Unloads a user's kernels when their row is done.
class OwnKernels : device::Resource {
 public:
  OwnKernels(const Device& device, const measure::Work& work) : device_(device), work_(work) {}
  ~OwnKernels() override {
    if (!work_.launch || !work_.launch->program.source) return;
    device_.backend().forget(work_.launch->program);
    for (const auto* programs : {&work_.other_programs, &work_.helper_programs}) {
      for (const device::Program& program : *programs) {
        if (program.source) device_.backend().forget(program);
      }
    }
  }

 private:
  const Device& device_;
  const measure::Work& work_;
};

void read_pace(const std::string& line, measure::Options& options) {
  double min_time = 0;
  double give_up = 0;
  std::istringstream(line.substr(pace_request.size())) >> min_time >> give_up >> options.host_clock;
  options.min_time = Seconds(min_time);
  options.give_up = give_up > 0 ? std::optional(Seconds(give_up)) : std::nullopt;
}

}  // namespace

results::Row measure_row(const suites::Benchmark& benchmark, const std::function<Device()>& open,
                         results::Row row, const measure::Options& options,
                         const measure::Progress& progress) {
  try {
    const Device device = open();
    if (!benchmark.runs_on(device.info())) {
      throw Unsupported(
          benchmark.on == suites::On::cpu
              ? "this benchmark is for the device cpu"
              : "this benchmark is for CUDA and OpenCL devices; with PoCL, -d opencl:0 is the CPU");
    }
    const auto restriction = suites::restriction_from(device.info(), row.params);
    const results::Params params =
        benchmark.settle ? benchmark.settle(device, row.params) : row.params;
    const measure::Work work = benchmark.work(device.info(), params).as_run_on(device.info());
    const OwnKernels own(device, work);
    const measure::Job job{
        .device = device,
        .work = work,
        .prepare = [&] { return benchmark.prepare(device, params, options.seed); },
        .pacing = measure::pacing_sensor(device.info()),
        .hot_cache = work.hot_cache || suites::wants_hot_cache(row.params),
        .progress = progress,
        .threads = suites::threads_from(device.info(), row.params)};
    return measure::measure(row, job, options);
  } catch (const Unsupported& refusal) {
    row.status = results::Status::unsupported;
    row.message = refusal.what();
  } catch (const std::bad_alloc&) {
    row.status = results::Status::unsupported;
    row.message = "the host has too little memory";
  } catch (const std::exception& error) {
    row.status = results::Status::error;
    row.message = error.what();
    if (dynamic_cast<const device::CompileError*>(&error) != nullptr) row.stage = "compile";
    if (dynamic_cast<const InvalidArgument*>(&error) != nullptr && row.is(results::Trait::own))
      row.stage = "spec";
  }
  return row;
}

void compile_ahead(const suites::Catalog& catalog, const Device& device,
                   std::span<const results::Row> rows, const measure::Progress& progress,
                   Seconds timeout) {
  const auto programs = programs_of(catalog, device.info(), rows);
  std::atomic<std::size_t> done = 0;
  std::future<void> compiling = std::async(std::launch::async, [&] {
    system::in_turns(programs.size(), [&](std::uint64_t i) {
      try {
        device.backend().kernel(programs[i]);
      } catch (const Error&) {
        return;  // Its row will tell.
      }
      ++done;
    });
  });
  const bool has_own =
      std::ranges::any_of(programs, [](const auto& program) { return program.source != nullptr; });
  std::size_t told = 0;
  for (Stopwatch watch;
       compiling.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout;) {
    const std::size_t now = done;
    if (std::exchange(told, now) != now) {
      watch = {};
    } else if (!has_own || watch.elapsed() > (measure::timeouts_to_load - 1) * timeout) {
      continue;
    }
    progress(static_cast<double>(now) / static_cast<double>(programs.size()));
  }
  compiling.get();
  if (done != 0) progress(static_cast<double>(done) / static_cast<double>(programs.size()));
}

void serve(const suites::Catalog& catalog, measure::Options options, int parent) {
  prctl(PR_SET_NAME, "kerngauge");
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) return;  // It died before the line above.
  // A driver's own children must not keep the channel open after a crash.
  fcntl(system::child_descriptor, F_SETFD, FD_CLOEXEC);
  Channel channel(system::child_descriptor);
  const auto tell = [&](double share) { channel.send(std::to_string(share)); };
  tell(0);  // The parent may allow more time for starting than for a row.
  while (!channel.closed()) {
    const auto line = channel.receive(std::chrono::minutes(1));
    if (!line) continue;
    if (line->starts_with(pace_request)) {
      read_pace(*line, options);
      continue;
    }
    if (line->starts_with(compile_request)) {
      const auto rows =
          results::rows_from_json(std::string_view(*line).substr(compile_request.size()));
      try {
        compile_ahead(catalog, Device(rows.at(0).device), rows, tell, options.timeout);
        channel.send(R"({"status": "ok"})");
      } catch (const std::exception&) {
        channel.send(R"({"status": "error"})");
      }
      continue;
    }
    const results::Row row = results::row_from_json(*line);
    const suites::Benchmark& benchmark =
        *std::ranges::find(catalog, row.benchmark, &suites::Benchmark::name);
    channel.send(
        to_json(measure_row(benchmark, [&] { return Device(row.device); }, row, options, tell)));
  }
}

}  // namespace kerngauge::run
