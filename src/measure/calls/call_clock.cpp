#include "measure/calls/call_clock.hpp"

#include <boost/scope_exit.hpp>

#include "measure/statistics.hpp"

namespace kerngauge::measure {
namespace {

using device::cuda::AllStreams;
using device::cuda::Trace;

/// The first calls may compile, tune or capture a graph, so no gate holds them.
constexpr unsigned free_calls = 2;
constexpr std::size_t fewest_wall_times = 3;
constexpr std::size_t most_wall_times = 25;

/// Nothing if CUPTI records nothing here, as under some virtual machines.
std::optional<LaunchGaps> measured_gaps(const Device& device, Trace& trace) {
  const Stream stream(device);
  const auto queue_marks = [&] {
    for (int i = 0; i < 32; ++i) Trace::mark(stream);
  };
  Trace::mark(stream);  // It loads the code, which a shut gate would block.
  stream.finish();
  trace.take();
  {
    const auto gate = stream.queue().shut_gate(Seconds(0.1));
    queue_marks();
  }
  stream.finish();
  const auto on_stream = gap_between_marks(trace.take());
  device::cuda::run_as_graph(stream, queue_marks);
  const auto in_graph = gap_between_marks(trace.take());
  if (!on_stream || !in_graph) return std::nullopt;
  return LaunchGaps{*on_stream, *in_graph};
}

/// They are measured once for each device, so that all its rows are narrowed alike.
std::optional<LaunchGaps> gaps_on(const Device& device, Trace& trace) {
  static std::map<std::string, std::optional<LaunchGaps>> known;
  std::optional<LaunchGaps>& gaps = known[device.info().id];
  if (!gaps) gaps = measured_gaps(device, trace);
  return gaps;
}

}  // namespace

CallClock::CallClock(Stream stream, Call& call, const Setup& setup)
    : stream_(std::move(stream)), call_(call), setup_(setup) {
  if (stream_.device().info().api == Api::cuda) all_.emplace(stream_);
  if (!all_ || setup.by_host) way_ = Way::host;
}

void CallClock::follow() const {
  if (all_ && !is_reading_) all_->join();
}

void CallClock::finish() const {
  if (all_) all_->finish();
}

void CallClock::choose_way() {
  trace_ = setup_.may_trace ? Trace::start() : nullptr;
  if (const auto gaps = trace_ ? gaps_on(stream_.device(), *trace_) : std::nullopt) {
    way_ = Way::trace;
    gaps_ = *gaps;
    return;
  }
  trace_.reset();
  if (!AllStreams::can_be_ordered()) {
    way_ = Way::host;
    warnings_.emplace_back(
        "the time includes the host's latency, because events cannot follow all streams under this "
        "driver; install CUPTI, or a driver for CUDA 12.5");
    return;
  }
  way_ = Way::events;
  std::vector<double> readings(7);
  std::ranges::generate(readings, [&] { return read_events([] {}, [] {}).count(); });
  empty_reading_ = Seconds(median(readings));
  gates_ = gates_that_gave_way_ = 0;
}

std::optional<ClockReading> CallClock::read(const std::function<void()>& launch) {
  is_reading_ = true;
  BOOST_SCOPE_EXIT_ALL(this) { is_reading_ = false; };
  finish();
  if (way_ == Way::undecided && free_calls_++ < free_calls) {
    read_wall(launch);
    shortest_call_ = std::min(shortest_call_, call_.duration());
    return std::nullopt;
  }
  if (way_ == Way::undecided) choose_way();
  if (way_ == Way::host) {
    const Seconds wall = read_wall(launch);
    return ClockReading{wall, wall};
  }
  const auto launch_whole = [&] {
    launch();
    call_.collect();
  };
  const Seconds device = way_ == Way::trace ? read_trace(launch_whole)
                                            : read_events(launch_whole, [&] { call_.keep(); });
  return ClockReading{device, call_.duration()};
}

Seconds CallClock::read_wall(const std::function<void()>& launch) {
  launch();
  const Stopwatch waiting;
  finish();
  const Seconds wall = call_.duration() + (all_ ? waiting.elapsed() : Seconds(0));
  call_.collect();
  call_.keep();
  return wall;
}

/// A call that waits for the device stands still until the gate gives way, so that comes soon.
std::unique_ptr<device::Gate> CallClock::shut_gate() const {
  auto gate =
      stream_.queue().shut_gate(std::min(3 * shortest_call_, Seconds(0.05)) + Seconds(1e-3));
  all_->hold();
  return gate;
}

void CallClock::open(device::Gate& gate) {
  all_->hold();
  gate.open();
  finish();
  ++gates_;
  gates_that_gave_way_ += gate.timed_out() ? 1 : 0;
}

Seconds CallClock::read_events(const std::function<void()>& launch,
                               const std::function<void()>& keep) {
  const auto gate = shut_gate();
  const Event start = stream_.record();
  launch();
  all_->join();
  const Event stop = stream_.record();
  keep();
  open(*gate);
  // No kernel is this brief, so what is left is the events' own jitter.
  const Seconds time = stop.since(start) - empty_reading_;
  return time < Seconds(0.25e-6) ? Seconds(0) : time;
}

Seconds CallClock::read_trace(const std::function<void()>& launch) {
  Trace::mark(stream_);
  const auto gate = shut_gate();
  launch();
  all_->join();
  if (!AllStreams::can_be_ordered()) {
    gate->open();
    finish();
  }
  Trace::mark(stream_);
  call_.keep();
  open(*gate);
  const std::optional<Timeline> timeline = timeline_of(trace_->take(), gaps_);
  if (!timeline)
    throw Error("CUPTI stopped recording; if a profiler is running, set KERNGAUGE_CUPTI=none");
  spans_.push_back(timeline->span.count());
  pieces_.push_back(static_cast<double>(timeline->pieces));
  return timeline->narrowed;
}

const char* CallClock::name() const {
  return way_ == Way::trace ? "cupti" : way_ == Way::events ? "events" : "host";
}

void CallClock::complete(results::Time& time, const std::function<Seconds()>& launch_once) {
  if (!spans_.empty()) {
    time.span = median(spans_);
    time.pieces = static_cast<std::uint64_t>(median(pieces_));
  }
  if (way_ == Way::events && 2 * gates_that_gave_way_ > gates_) {
    warnings_.emplace_back(
        "the call waits for the device, so the time includes the host's latency; with CUPTI "
        "installed it would not");
  }
  trace_.reset();  // Tracing slows the host's launches.
  if (std::exchange(way_, Way::host) == Way::host) time.host = time.median;
  if (time.host || setup_.for_wall_time == Seconds(0)) return;
  std::vector<double> walls;
  for (const Stopwatch watch;
       walls.size() < fewest_wall_times ||
       (walls.size() < most_wall_times && watch.elapsed() < setup_.for_wall_time);)
    walls.push_back(launch_once().count());
  time.host = median(walls);
}

std::vector<std::string> CallClock::warnings() const { return warnings_; }

}  // namespace kerngauge::measure
