#include "measure/sampling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <thread>

#include "device/cpu/isa.hpp"
#include "measure/flush.hpp"
#include "measure/least_time.hpp"
#include "measure/sampler.hpp"

namespace kerngauge::measure {
namespace {

constexpr Seconds warm_up_time{0.025};
constexpr Seconds least_warm_up_time{0.002};
constexpr Seconds sensor_period{0.02};
constexpr Seconds soak_period{0.1};
/// Of a soak's time. The rest is pulsed, because a marginal chip fails when its voltage droops.
constexpr double steady_share = 0.75;

Seconds warm_up_for(const LeastTime& least_time) {
  return std::clamp(least_time.value() / 2, least_warm_up_time, warm_up_time);
}

Sampler::Policy policy_for(const Work& work, const Options& options, const LeastTime& least_time,
                           Clock* own_clock) {
  using enum Timer::Method;
  const Timer::Setup timer{.method = !work.cost()      ? host
                                     : options.profile ? events
                                                       : gated_events,
                           .times_copies = !work.launch,
                           .wants_host_clock = options.host_clock,
                           .gate_timeout = std::min(Seconds(1), options.timeout / 10),
                           .own = own_clock};
  if (options.profile) return {.timer = timer, .fewest = 1};
  // A third of the timeout leaves the rest for preparing and checking.
  return {
      .timer = timer,
      .warm_up = warm_up_for(least_time),
      .min_time = options.min_time,
      .patience = 5 * options.min_time,
      .deadline = work.is_soak ? options.min_time : std::max(options.timeout / 3, options.min_time),
      .give_up = options.give_up};
}

const char* doubt_about(const Sampler& sampler, const results::Time& time, const Options& options) {
  if (options.profile) return "--profile: one launch with no warm-up; trust the profiler's time";
  if (sampler.is_hopeless()) return "dropped early, as far slower than the best";
  if (!time.low) return "too few samples for an interval; raise --timeout";
  if (!sampler.is_noisy()) return nullptr;
  return "noisy: the interval was still wider than 1% when time was up; stop other work or raise "
         "--min-time";
}

/// Between launches, it looks at the sensor and at a soak now and then, and pulses a soak's load.
class Watch {
 public:
  Watch(const Job& job, Workload& workload, const Stream& stream, const Options& options)
      : least_time(job, options),
        job_(job),
        workload_(workload),
        stream_(stream),
        options_(options) {}

  /// False once a soak has found faults.
  bool look() {
    const Seconds now = since_start_.elapsed();
    if (job_.pacing && !options_.profile && now >= next_reading_) {
      const device::Pacing pacing = job_.pacing();
      throttles.insert(pacing.throttles.begin(), pacing.throttles.end());
      highest_clock_hz = std::max(highest_clock_hz, pacing.clock_hz.value_or(0));
      least_time.note(pacing);
      next_reading_ = since_start_.elapsed() + sensor_period;
    }
    if (!job_.work.is_soak) return true;
    if (now > steady_share * options_.min_time)
      std::this_thread::sleep_for(rest_at(std::chrono::system_clock::now()));
    if (now < next_soak_look_) return true;
    workload_.progress(std::min(now / options_.min_time, 1.0));
    next_soak_look_ = now + soak_period;
    return !workload_.has_found_faults(stream_);
  }

  LeastTime least_time;
  std::set<std::string> throttles;
  double highest_clock_hz = 0;

 private:
  const Job& job_;
  Workload& workload_;
  const Stream& stream_;
  const Options& options_;
  Stopwatch since_start_;
  Seconds next_reading_ = warm_up_for(least_time);
  Seconds next_soak_look_ = soak_period;
};

/// Each sample runs and checks the whole job, and times only the one step. So that step finds the
/// caches as the steps before it leave them.
std::vector<results::StepTime> time_steps(const Job& job, Workload& workload, const Stream& stream,
                                          Sampler::Policy policy,
                                          const std::function<void()>& reset) {
  const std::size_t count = job.work.steps.size();
  policy.warm_up = {};
  policy.give_up.reset();
  for (Seconds* time : {&policy.min_time, &policy.patience, &policy.deadline})
    *time /= static_cast<double>(count);
  std::vector<results::StepTime> times;
  for (std::size_t step = 0; step < count; ++step) {
    const std::optional<results::Time> time =
        Sampler(stream, policy,
                {.launch = [&] { workload.launch_steps(step, step + 1); },
                 .before =
                     [&] {
                       reset();
                       workload.launch_steps(0, step);
                     },
                 .after =
                     [&](std::optional<Seconds> /*time*/) {
                       workload.launch_steps(step + 1, count);
                       return workload.after_launch(std::nullopt);
                     }})
            .run();
    if (!time) return {};
    times.push_back({job.work.steps[step].program.entry, time->median, time->low, time->high});
  }
  return times;
}

Samples sample_on_threads(const Job& job, Workload& workload, const Stream& stream,
                          const Options& options) {
  // A profiler flushes the cache itself.
  const auto flush = options.profile ? std::nullopt : std::optional(Flush(job, stream));
  workload.begin(options);
  if (options.profile) workload.spoil_outputs(stream);
  Watch watch(job, workload, stream, options);
  std::uint8_t turn = 0;
  Sampler::Steps steps{
      .launch = [&] { workload.launch(stream); },
      .before =
          [&] {
            workload.before_launch(stream);
            if (flush) (*flush)(++turn);
          },
      .after =
          [&](std::optional<Seconds> time) { return workload.after_launch(time) && watch.look(); },
      .may_end = [&](Seconds spent) { return spent >= watch.least_time.value(); }};
  if (!options.profile && !workload.checks_each_launch())
    steps.before_last = [&] { workload.spoil_outputs(stream); };
  const Sampler::Policy policy = policy_for(job.work, options, watch.least_time, workload.clock());
  Sampler sampler(stream, policy, steps);

  Samples samples{sampler.run()};
  if (!samples.time) return samples;
  samples.time->is_profile = options.profile;
  if (!options.profile && !sampler.is_hopeless())
    samples.time->steps = time_steps(job, workload, stream, policy, steps.before);
  const auto launch_once = [&] { return sampler.launch_once(); };
  workload.after_sampling(Seconds(samples.time->median), launch_once);
  if (Clock* const clock = workload.clock()) clock->complete(*samples.time, launch_once);
  samples.warnings = sampler.warnings();
  samples.is_hopeless = sampler.is_hopeless();
  samples.throttles = {watch.throttles.begin(), watch.throttles.end()};
  samples.highest_clock_hz = watch.highest_clock_hz;
  if (!watch.throttles.empty())
    samples.warnings.push_back(fmt::format("throttled by {}", fmt::join(watch.throttles, " and ")));
  if (const char* doubt = doubt_about(sampler, *samples.time, options);
      doubt != nullptr && (options.profile || !job.work.is_soak))
    samples.warnings.emplace_back(doubt);
  return samples;
}

}  // namespace

Seconds rest_at(std::chrono::system_clock::time_point now) {
  const std::int64_t milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1);
  // Load and rest each last 4, 8, 16, 32 and then 64 ms, for 128 ms at a time.
  const std::int64_t length = std::int64_t{4} << (milliseconds / 128 % 5);
  const std::int64_t phase = milliseconds % (2 * length);
  return std::chrono::milliseconds(phase < length ? 0 : 2 * length - phase);
}

Samples sample(const Job& job, Workload& workload, const Stream& stream, const Options& options,
               results::Row& row) {
  Samples samples;
  device::cpu::take_used();
  system::on_threads(job.threads,
                     [&] { samples = sample_on_threads(job, workload, stream, options); });
  if (!device::runs_kernels(job.device.info())) row.instructions = device::cpu::take_used();
  return samples;
}

}  // namespace kerngauge::measure
