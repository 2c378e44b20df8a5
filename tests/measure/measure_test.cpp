// The measuring routine against faulty kernels, devices, timers and sensors.
#include "measure/measure.hpp"

#include <thread>

#include "fakes/copy_benchmark.hpp"
#include "fakes/fake_device.hpp"
#include "measure/comparison.hpp"
#include "measure/least_time.hpp"
#include "measure/pool.hpp"
#include "measure/sampler.hpp"
#include "measure/statistics.hpp"
#include "suites/cipher/cipher_suite.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"
#include "system/text.hpp"

namespace kerngauge::test {
namespace {

using namespace std::chrono_literals;
using results::Row;
using results::Status;
using testing::Contains;
using testing::HasSubstr;

Row measured_aes(const Device& device, const std::string& setting = "bytes=64KiB") {
  return measured(device, suites::cipher_suite().front(), {setting});
}

void expect_withheld(const Row& row, Status status, const std::string& words) {
  EXPECT_EQ(row.status, status);
  EXPECT_THAT(row.message.value_or(""), HasSubstr(words));
  EXPECT_FALSE(row.time || row.rate || row.baseline || row.transfers);
}

TEST_ON(all_devices(), Measuring);
TEST_ON(kernel_devices(), MeasuringKernels);

TEST_P(Measuring, ARightRowHasEveryPart) {
  const Row row = measured_aes(device());
  const bool on_cpu = GetParam() == "cpu";
  ASSERT_EQ(row.status, Status::ok) << row.message.value_or("");
  EXPECT_EQ(row.check->checked, 4096);
  EXPECT_EQ(row.check->total, 4096);
  EXPECT_EQ(row.instructions.empty(), !on_cpu);
  EXPECT_GE(row.time->samples.size(), measure::fewest_samples);
  EXPECT_EQ(row.time->median, measure::median(row.time->samples));
  EXPECT_LE(row.time->low.value(), row.time->median);
  EXPECT_GE(row.time->high.value(), row.time->median);
  EXPECT_DOUBLE_EQ(row.rate->value, 65536 / row.time->median);
  EXPECT_GT(row.baseline->one_thread, 0);
  EXPECT_EQ(row.kernel.has_value(), !on_cpu);
  // Where memory needs no copy, there is no transfer to report.
  EXPECT_EQ(row.transfers.has_value(), !on_cpu);
}

TEST_P(Measuring, WritingNothingIsWrongEvenWhereZerosAreDue) {
  measure::Reference zeros = copy_reference();
  zeros.compute = [](auto, auto, ByteSpan out) { std::ranges::fill(out, 0); };
  const auto nothing = [](const auto&...) {};
  expect_withheld(measured(device(), copy_benchmark("idle", nothing, zeros)), Status::wrong,
                  "3000 of 3000");
}

TEST_P(Measuring, TheFirstFiveMismatchesAreGiven) {
  const Row row =
      measured(device(), copy_benchmark("copy", copy_but({2999, 7, 8, 1500, 0, 9, 2000})));
  expect_withheld(row, Status::wrong, "7 of 3000");
  ASSERT_EQ(row.check->mismatches.size(), 5);
  const results::Mismatch& last = row.check->mismatches.back();
  Bytes byte{random_bytes(copy_bytes)[1500]};
  EXPECT_EQ(last.index, 1500);
  EXPECT_EQ(last.input, system::hex(byte));
  EXPECT_EQ(last.expected, system::hex(byte));
  ++byte[0];
  EXPECT_EQ(last.got, system::hex(byte));
}

TEST_P(Measuring, BeingRightForTheFirstItemOnlyIsWrong) {
  const auto one_item = [](const Buffer& in, const Buffer& out, const Stream& stream) {
    stream.copy(in.slice(0, 1), out.slice(0, 1));
  };
  expect_withheld(measured(device(), copy_benchmark("copy", one_item)), Status::wrong, "differ");
}

TEST_P(Measuring, TheLastTimedLaunchIsTheCheckedOne) {
  std::size_t launches = 0;
  const auto slow_and_tiring = [&](const Buffer& in, const Buffer& out, const Stream& stream) {
    std::this_thread::sleep_for(30ms);  // One launch fills the warm-up.
    if (++launches <= measure::fewest_samples + 1) stream.copy(in, out);
  };
  expect_withheld(measured(device(), copy_benchmark("copy", slow_and_tiring)), Status::wrong,
                  "differ");
}

TEST_P(Measuring, AWriteOnEitherSideOfTheOutputIsWrong) {
  for (const bool before : {true, false}) {
    const auto stray = [=](const Buffer& in, const Buffer& out, const Stream& stream) {
      stream.copy(in, out);
      const device::Region all = out.region();
      stream.queue().fill({all.memory, before ? all.offset - 2 : all.offset + all.size, 2}, 0);
    };
    expect_withheld(measured(device(), copy_benchmark("copy", stray)), Status::wrong,
                    "2 bytes were written outside");
  }
}

TEST_P(Measuring, ARefusedAllocationIsARowWithTheReason) {
  expect_withheld(measured_aes(fake_device(device(), {.refuses_memory = true})),
                  Status::unsupported, "is full");
  expect_withheld(measured_aes(device(), "bytes=8TiB"), Status::unsupported, GetParam() + " has");
}

TEST_P(Measuring, TheCacheIsFlushedBeforeEachSampleUnlessItIsHot) {
  std::size_t flushes = 0;
  const std::uint64_t cache_bytes = device().info().cache_bytes;
  const Device watched =
      fake_device(device(), {.on_fill = [&](std::size_t size) {
                    flushes += size > std::max<std::uint64_t>(cache_bytes, 4096) ? 1 : 0;
                  }});
  const suites::Benchmark aes = suites::cipher_suite().front();
  EXPECT_EQ(measured(watched, aes, {"bytes=4096", "cache=hot"}).status, Status::ok);
  EXPECT_EQ(flushes, 0);
  const Row row = measured(watched, aes, {"bytes=4096"});
  EXPECT_GE(flushes, row.time.value().samples.size());
}

TEST_P(Measuring, ProfilingLaunchesOnce) {
  int launches = 0;
  const auto counted = [&](const Buffer& in, const Buffer& out, const Stream& stream) {
    ++launches;
    stream.copy(in, out);
  };
  const Row row = measured(device(), copy_benchmark("copy", counted), {}, {.profile = true});
  EXPECT_EQ(row.status, Status::ok);
  EXPECT_EQ(launches, 1);
  EXPECT_FALSE(row.time->low);
}

TEST_P(MeasuringKernels, OneWrongTableEntryIsCaught) {
  const Row row = measured_aes(fake_device(device(), {.on_upload = spoil_aes_table}));
  expect_withheld(row, Status::wrong, "differ from OpenSSL");
  EXPECT_LT(row.check->wrong, row.check->checked);
}

TEST_P(MeasuringKernels, ALyingTimerIsCaughtByTheHostsClock) {
  const std::string size = device().info().is_gpu ? "bytes=256MiB" : "bytes=8MiB";
  for (const double scale : {1.0, 0.0, 1 / 40.0, 40.0}) {
    const Row row =
        measured_aes(fake_device(device(), {.timer = [=](double t) { return scale * t; }}), size);
    EXPECT_EQ(row.time.value().clock, scale == 1 ? "device" : "host") << scale;
    EXPECT_EQ(testing::Value(row.warnings, Contains(HasSubstr("timer reads"))), scale != 1);
  }
}

TEST_P(MeasuringKernels, AHostThatAlwaysWakesLateDoesNotOverruleASoundTimer) {
  // It is late only where it had work to wait for, as when that work takes its core.
  bool has_work = false;
  const Device busy =
      fake_device(device(), {.on_launch = [&](unsigned /*grid*/) { has_work = true; },
                             .on_finished =
                                 [&] {
                                   if (std::exchange(has_work, false))
                                     std::this_thread::sleep_for(3ms);
                                 }});
  for (const char* size : {"bytes=16", "bytes=64KiB"}) {
    const Row row = measured_aes(busy, size);
    EXPECT_EQ(row.time.value().clock, "device");
    EXPECT_THAT(row.warnings, testing::Not(Contains(HasSubstr("timer"))));
  }
}

TEST_P(MeasuringKernels, ABrokenTimerIsDroppedForShortRowsToo) {
  const Device slow = fake_device(device(), {.timer = [](double t) { return t / 40; }});
  EXPECT_EQ(measured_aes(slow, "bytes=16").time.value().clock, "host");
}

TEST_P(MeasuringKernels, ATimerThatBreaksAfterItsTrialIsCaught) {
  double scale = 1;
  const Device failing = fake_device(device(), {.timer = [&](double t) { return scale * t; }});
  const std::string size = device().info().is_gpu ? "bytes=256MiB" : "bytes=8MiB";
  EXPECT_EQ(measured_aes(failing, size).time.value().clock, "device");
  scale = 1 / 40.0;
  EXPECT_EQ(measured_aes(failing, size).time.value().clock, "host");
}

TEST_P(MeasuringKernels, AGateThatGivesWayIsDroppedAndNamed) {
  const Row row = measured_aes(fake_device(device(), {.gate_times_out = true}));
  EXPECT_EQ(row.status, Status::ok);
  EXPECT_THAT(row.warnings, Contains(HasSubstr("blocked behind the gate")));
}

TEST_P(MeasuringKernels, ALimitNeedsAClockAndARateAboveItIsAWarning) {
  const auto at_clock = [&](double hz) {
    return measured_aes(fake_device(device(), {.properties = [=](DeviceInfo& info) {
                                      info.compute_capability = 90;
                                      info.vendor =
                                          Vendor::other;  // NVML would tell the true clock.
                                      info.clock_hz = hz;
                                      info.memory_bytes_per_s = 1e12;
                                    }}));
  };
  EXPECT_FALSE(at_clock(0).rate.value().limit);
  EXPECT_THAT(at_clock(1).warnings, Contains(HasSubstr("above its limit")));
}

TEST(Sampling, LastsTheLeastTimeHoweverShortALaunchIs) {
  const Stopwatch watch;
  const Row row = measured(Device("cpu"), suites::cipher_suite().front(), {"bytes=16", "cache=hot"},
                           {.min_time = 500ms});
  EXPECT_GE(watch.elapsed(), 500ms);
  EXPECT_LE(row.time.value().samples.size(), 10'001);
}

TEST(Sampling, EndsWhenItMayAndHasEnoughSamples) {
  const auto time =
      measure::Sampler(Stream::default_of(Device("cpu")),
                       {.timer = {.method = measure::Timer::Method::host}, .min_time = 20s},
                       {.launch = [] { std::this_thread::sleep_for(1ms); },
                        .may_end = [](Seconds /*spent*/) { return true; }})
          .run();
  EXPECT_EQ(time.value().samples.size(), measure::fewest_samples);
}

TEST(Sampling, IsShortOnlyForAKernelAtItsGpusFullClock) {
  const measure::Options usual{.min_time = 10s, .may_end_early = true};
  const measure::Job steady{
      .device =
          fake_device(Device("cpu"), {.properties = [](DeviceInfo& info) { info.clock_hz = 2e9; }}),
      .work = {.launch = device::Launch{}},
      .pacing = [] { return device::Pacing{.clock_hz = 2e9}; }};
  const auto time_after = [&](const std::function<void(measure::Job&)>& change) {
    measure::Job job = steady;
    change(job);
    return measure::LeastTime(job, usual).value();
  };
  EXPECT_EQ(measure::LeastTime(steady, usual).value(), 1s);
  EXPECT_EQ(measure::LeastTime(steady, {.min_time = 10s}).value(), 10s);
  EXPECT_EQ(time_after([](auto& job) { job.work.launch.reset(); }), 10s);
  EXPECT_EQ(time_after([](auto& job) { job.work.is_soak = true; }), 10s);
  EXPECT_EQ(time_after([](auto& job) { job.work.launch->cost.unit = device::Unit::tensor_16; }),
            10s);
  for (const device::Pacing& slower :
       std::vector<device::Pacing>{{}, {{}, 1.9e9}, {{"heat"}, 2e9}}) {
    EXPECT_EQ(time_after([&](auto& job) { job.pacing = [&] { return slower; }; }), 10s);
    measure::LeastTime midway(steady, usual);
    midway.note(slower);
    midway.note(steady.pacing());
    EXPECT_EQ(midway.value(), 10s);
  }
}

TEST(Sampling, ThrottledAndNoisySamplesAreKeptAndLabelled) {
  const Device cpu("cpu");
  int launches = 0;
  const auto ever_slower = [&](const Buffer& in, const Buffer& out, const Stream& stream) {
    std::this_thread::sleep_for(++launches * 1ms);
    stream.copy(in, out);
  };
  const suites::Benchmark benchmark = copy_benchmark("copy", ever_slower);
  const Row row = measure::measure({},
                                   {.device = cpu,
                                    .work = benchmark.work(cpu.info(), {}),
                                    .prepare = [&] { return benchmark.prepare(cpu, {}, 1); },
                                    .pacing = [] { return device::Pacing{{"heat"}}; }},
                                   brief);
  EXPECT_EQ(row.status, Status::ok);
  EXPECT_GE(row.time->samples.size(), measure::fewest_samples);
  EXPECT_THAT(row.throttles, testing::ElementsAre("heat"));
  EXPECT_THAT(row.warnings, testing::ElementsAre("throttled by heat", HasSubstr("noisy")));
}

TEST(Pooling, StillSeesEachWrongOrMisplacedOutput) {
  constexpr std::uint64_t count = 1U << 23;
  EXPECT_FALSE(measure::pooled_if_many(measure::copy_reference(count - 1), 1).distinct);
  const measure::Reference pooled = measure::pooled_if_many(measure::copy_reference(count), 1);
  EXPECT_EQ(pooled.distinct, 1'048'573);
  Bytes outputs(count);
  measure::make_inputs(pooled, 1, 0, 0, outputs);
  const auto wrong = [&] {
    results::Check check = measure::begin_check(pooled);
    measure::compare(pooled, 1, 0, outputs, check);
    EXPECT_EQ(check.checked, count);
    return check.wrong;
  };
  EXPECT_EQ(wrong(), 0);
  outputs.back() ^= 1;
  EXPECT_EQ(wrong(), 1);
  std::copy_n(outputs.begin(), 4096, &outputs[count / 2]);
  EXPECT_GT(wrong(), 4000);
}

}  // namespace
}  // namespace kerngauge::test
