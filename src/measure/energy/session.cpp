#include "measure/energy/session.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace kerngauge::measure::energy {
namespace {

/// A batch is long enough to hide the host's delays, and short enough to follow a tick.
constexpr double least_batch_s = 0.004;
/// Two such fit in any driver's queue.
constexpr unsigned most_launches_a_batch = 256;

}  // namespace

Session::Session(Meter& meter, Stream stream, Progress progress)
    : meter_(meter),
      stream_(std::move(stream)),
      progress_(std::move(progress)),
      other_processes_(meter.sensor().other_processes()),
      recorder_(meter.sensor()) {}

double Session::launch_until(const Load& load, double time) {
  struct Batch {
    Event end;
    double work;
  };
  std::deque<Batch> queued;
  const auto retire = [&] {
    std::ignore = queued.front().end.since(queued.front().end);  // It waits.
    const Milestone last = milestones_.back();
    milestones_.push_back({recorder_.now(), last.work + queued.front().work});
    queued.pop_front();
    return milestones_.back().time - last.time;
  };

  stream_.finish();
  milestones_.push_back({recorder_.now(), milestones_.back().work});
  double latest = recorder_.latest();
  for (unsigned launches = 1; latest < time;) {
    meter_.require_alive(recorder_);
    for (unsigned i = 0; i < launches; ++i) {
      load.workload->restore(stream_);
      load.workload->launch(stream_);
    }
    queued.push_back({stream_.record(), launches * load.amount});
    if (queued.size() > (load.is_queued ? 1 : 0) && retire() < least_batch_s / 2)
      launches = std::min(2 * launches, most_launches_a_batch);
    if (const double next = recorder_.latest(); std::exchange(latest, next) != next)
      progress_(share_done);
  }
  while (!queued.empty()) retire();
  return latest;
}

int Session::ticks_so_far() const {
  return static_cast<int>((recorder_.now() - running_since_) / meter_.tick());
}

Stretch Session::run(const Load& load, int settle, int length) {
  if (std::exchange(running_, load.workload) != load.workload) running_since_ = recorder_.now();
  // Half a tick less, so that a step that is seen early or late still counts.
  const double tick = meter_.tick();
  const double lag = settle >= 0 ? meter_.sensor().lag.count() : 0;
  const double ended = launch_until(load, recorder_.now() + lag + (settle + length - 0.5) * tick);
  const std::vector<Reading> readings = recorder_.readings();
  const auto last_by = [&](double time) {
    const auto later = std::ranges::upper_bound(readings, time, {}, &Reading::time);
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(later - readings.begin() - 1, 0));
  };
  const Stretch stretch{last_by(ended - (length - 0.5) * tick), last_by(ended)};
  if (stretch.first == stretch.last)
    throw NoSensor("the sensor stepped only once in a whole window; stop other work");
  return stretch;
}

}  // namespace kerngauge::measure::energy
