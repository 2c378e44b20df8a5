#include "measure/sampler.hpp"

#include <algorithm>

namespace kerngauge::measure {
namespace {

constexpr std::size_t most_samples = 10'000;

}  // namespace

Sampler::Sampler(const Stream& stream, const Policy& policy, Steps steps)
    : stream_(stream), policy_(policy), steps_(std::move(steps)), timer_(stream, policy.timer) {}

Timer::Reading Sampler::read() {
  for (;;) {
    steps_.before();
    const auto reading = timer_.read(steps_.launch);
    goes_on_ &= steps_.after(reading ? std::optional(timer_.time_of(*reading)) : std::nullopt);
    if (reading) return *reading;
  }
}

void Sampler::launch_until(const Stopwatch& watch, Seconds time) {
  while (goes_on_ && watch.elapsed() < time) read();
}

bool Sampler::is_hopeless() const {
  return policy_.give_up && std::ranges::min(timer_.samples()) > policy_.give_up->count();
}

bool Sampler::is_noisy() const {
  return uncertainty(timer_.samples()) > policy_.wanted_uncertainty;
}

bool Sampler::has_enough(Seconds spent) const {
  const std::size_t count = timer_.samples().size();
  if (count == 0) return false;
  if (is_hopeless() || spent >= policy_.deadline) return true;
  if (count < policy_.fewest || (spent < policy_.min_time && !steps_.may_end(spent))) return false;
  return count >= most_samples || spent >= policy_.patience || !is_noisy();
}

std::optional<results::Time> Sampler::run() {
  if (policy_.warm_up > Seconds(0)) {
    const Stopwatch warming;
    // The first launch may load code, which a shut gate would block.
    steps_.before();
    steps_.launch();
    stream_.finish();
    goes_on_ = steps_.after(std::nullopt);
    launch_until(warming, policy_.warm_up);
  }
  const Stopwatch sampling;
  for (bool is_last = false; goes_on_;) {
    // Launches too short to keep a sample of each are dropped in between.
    const auto share = static_cast<double>(timer_.samples().size()) / (most_samples - 1);
    if (!is_last) launch_until(sampling, policy_.min_time * std::min(share, 1.0));
    if (!goes_on_) break;
    timer_.keep(read());
    // The last sample may have widened the interval again.
    const bool enough = has_enough(sampling.elapsed());
    if (enough && (is_last || !steps_.before_last)) break;
    is_last = enough;
    if (is_last) steps_.before_last();
  }
  if (timer_.samples().empty()) return std::nullopt;
  timer_.cross_check();
  results::Time time{.median = median(timer_.samples()),
                     .clock = timer_.clock_name(),
                     .samples = timer_.samples()};
  if (const auto interval = median_interval(time.samples)) {
    time.low = interval->low;
    time.high = interval->high;
  }
  return time;
}

}  // namespace kerngauge::measure
