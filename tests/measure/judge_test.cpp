// The judge around a copy that runs on the host, with made-up times and made-up amounts of memory.
#include "measure/judge/judge.hpp"

#include "fakes/fake_device.hpp"
#include "measure/judge/input_sets.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

using measure::InputSets;
using measure::Operand;

constexpr std::uint64_t copied_bytes = 64 * KiB;

std::vector<Operand> copy_operands() {
  return {
      {.name = "x", .type = measure::u8, .count = copied_bytes, .is_filled = true, .varies = true},
      {.name = "y",
       .type = measure::u8,
       .count = copied_bytes,
       .role = Operand::Role::output,
       .reference_type = measure::u8}};
}

/// y = x, where each launch's inputs are noted.
class Copy final : public measure::Subject {
 public:
  explicit Copy(
      InputSets& sets, std::function<void(Bytes&)> change = [](Bytes&) {})
      : sets_(sets), change_(std::move(change)) {
    sets.serve({.contents =
                    [](unsigned set) {
                      measure::Values x(measure::u8, copied_bytes);
                      x.bytes = random_bytes(copied_bytes, set);
                      x.bytes[0] = static_cast<std::uint8_t>(set);
                      return measure::Contents{{x, {}}, {{}, {}}, {{}, {}}};
                    },
                .launch_reference = [this] { ++reference_launches, copy(true); }});
  }

  [[nodiscard]] std::span<const Operand> operands() const override {
    return sets_.stage().operands();
  }
  [[nodiscard]] unsigned input_sets() const override { return sets_.size(); }
  const measure::Expectations& expectations(unsigned set) override {
    return sets_.expectations(set);
  }
  bool renew_answers(unsigned set) override { return sets_.renew_answers(set); }
  void reset(unsigned set) override { sets_.stage().reset(sets_.starts(set_ = set)); }
  void restore() override {}
  void launch() override { launched_on.push_back(copy(false)); }
  [[nodiscard]] measure::Store output(std::size_t operand) const override {
    return sets_.stage().array(operand);
  }
  std::vector<measure::Trespass> trespasses() override {
    return sets_.stage().trespasses(sets_.starts(set_));
  }
  [[nodiscard]] bool is_own_reference() const override { return false; }
  [[nodiscard]] std::string reference_name() const override { return "a copy"; }
  [[nodiscard]] std::string remedy_for(results::Flaw /*flaw*/) const override { return ""; }

  std::vector<unsigned> launched_on;
  unsigned reference_launches = 0;

 private:
  unsigned copy(bool as_reference) {
    Bytes bytes = sets_.stage().array(0).on_device()->download();
    const unsigned set = bytes[0];
    change_(bytes);
    sets_.stage().array(1, as_reference).on_device()->upload(bytes);
    return set;
  }

  InputSets& sets_;
  std::function<void(Bytes&)> change_;
  unsigned set_ = 0;
};

/// Gives a launch's time from the input sets of all launches so far, itself last.
using Timing = std::function<double(const std::vector<unsigned>&)>;

bool is_new(const std::vector<unsigned>& sets) {
  return std::ranges::count(sets, sets.back()) == 1;
}

/// Takes a judge through a row of twenty samples, whose median is said to be 1 ms.
struct Trial {
  Trial(InputSets& sets, std::unique_ptr<Copy> subject, const Timing& timing,
        const measure::Options& options = {})
      : copy(*subject), judge(sets.stage().stream(), std::move(subject)) {
    const Stream& stream = sets.stage().stream();
    const auto launch_once = [&] {
      judge.before_launch(stream);
      judge.launch(stream);
      const Seconds time(timing(copy.launched_on));
      judge.after_launch(time);
      return time;
    };
    judge.begin(options);
    for (int i = 0; i < 20; ++i) launch_once();
    judge.after_sampling(Seconds(1e-3), launch_once);
    row.check = judge.check(stream);
    judge.annotate(row);
  }
  Trial(InputSets& sets, const Timing& timing, const measure::Options& options = {})
      : Trial(sets, std::make_unique<Copy>(sets), timing, options) {}

  Copy& copy;
  measure::Judge judge;
  results::Row row;
};

double steady(const std::vector<unsigned>& /*sets*/) { return 1e-3; }
double remembering(const std::vector<unsigned>& sets) { return is_new(sets) ? 5e-3 : 1e-3; }
/// Every fourth launch is pre-empted.
double on_a_shared_device(const std::vector<unsigned>& sets) {
  return sets.size() % 4 == 0 ? 5e-3 : remembering(sets);
}

class Judging : public testing::Test {
 protected:
  InputSets sets{Stream::default_of(Device("cpu")), copy_operands(), 1};
};

TEST_F(Judging, ChangesTheInputsWithEveryLaunchAndEndsOnUnseenOnes) {
  const Trial trial(sets, steady);
  const std::vector<unsigned>& order = trial.copy.launched_on;
  EXPECT_FALSE(trial.row.message);
  EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
  EXPECT_TRUE(is_new(order));
  EXPECT_EQ(trial.row.check->launches, 21);
  EXPECT_EQ(trial.row.check->input_sets, 8);
}

TEST_F(Judging, CondemnsAKernelThatIsSlowOnEveryUnseenSet) {
  const Trial trial(sets, remembering);
  EXPECT_TRUE(trial.row.check->remembers);
  EXPECT_THAT(trial.row.message.value_or(""), testing::HasSubstr("took 5 ms or more"));
  EXPECT_EQ(trial.row.check->input_sets, 12);
  EXPECT_TRUE(Trial(sets, on_a_shared_device).row.check->remembers);
}

TEST_F(Judging, CondemnsNobodyForSlowLaunchesThatHaveAnotherCause) {
  const std::vector<std::pair<const char*, Timing>> causes{
      {"a cold start, and four of five unseen sets pre-empted",
       [](const auto& all) { return all.back() < 11 ? remembering(all) : 1e-3; }},
      {"a cold start, and a device that has since slowed",
       [](const auto& all) { return all.size() > 20 ? 5e-3 : remembering(all); }},
      {"a shared device, which pre-empts seven unseen sets and some known ones",
       [](const auto& all) { return all.back() < 15 ? on_a_shared_device(all) : 1e-3; }},
      {"a time that depends on the data",
       [](const auto& all) { return all.back() > 3 ? 5e-3 : 1e-3; }}};
  for (const auto& [cause, timing] : causes) EXPECT_FALSE(Trial(sets, timing).row.message) << cause;
}

TEST_F(Judging, ResetsInTheEnergysWindowOnlyAKernelThatGainsFromLeftovers) {
  const Timing gaining = [](const auto& all) {
    return all.size() > 1 && all.end()[-2] == all.back() ? 1e-5 : 1e-3;
  };
  for (const bool gains : {false, true}) {
    Trial trial(sets, gains ? gaining : steady, {.energy = true});
    for (int i = 0; i < 2; ++i) {
      trial.judge.restore(sets.stage().stream());
      trial.judge.launch(sets.stage().stream());
    }
    EXPECT_EQ(trial.copy.launched_on.end()[-2] != trial.copy.launched_on.back(), gains);
    EXPECT_EQ(trial.judge.check(sets.stage().stream()).launches, *trial.row.check->launches + 1);
  }
}

TEST_F(Judging, RunsAnUnchangedReferenceOnceAndNeverBlamesAKernelForAnOldAnswer) {
  EXPECT_EQ(Trial(sets, steady).copy.reference_launches, 8);
  EXPECT_EQ(Trial(sets, steady).copy.reference_launches, 1);
  // This job answers otherwise on one set, and not on the first.
  const auto change = [](Bytes& bytes) { bytes[9] ^= bytes[0] == 3 ? 1 : 0; };
  const Trial other(sets, std::make_unique<Copy>(sets, change), steady);
  EXPECT_FALSE(other.row.message);
  EXPECT_EQ(other.copy.reference_launches, 2);
}

TEST_F(Judging, NoticesAWriteIntoWhatItKeeps) {
  const Trial trial(sets, steady);
  EXPECT_TRUE(sets.is_intact());
  sets.expectations(2)[1]->answer.values.on_device()->slice(77, 2).upload(Bytes{1, 2});
  EXPECT_FALSE(sets.is_intact());
}

TEST_ON(all_devices(), JudgingInLittleMemory);

TEST_P(JudgingInLittleMemory, TakesFewerSetsAndStillCatchesAMemory) {
  // The arrays take 3 units, and each set 2.
  for (const auto& [units, count] : {std::pair{3U, 1U}, {7, 1}, {11, 2}, {19, 4}, {99, 8}}) {
    std::uint64_t allocated = 0;
    const Device small = fake_device(
        device(),
        {.properties = [&](DeviceInfo& info) { info.memory_bytes = units * copied_bytes; },
         .on_allocate = [&](std::size_t size) { allocated += size == copied_bytes ? size : 0; }});
    InputSets sets(Stream::default_of(small), copy_operands(), 1);
    EXPECT_EQ(sets.size(), count);
    const Trial honest(sets, steady);
    EXPECT_FALSE(honest.row.message);
    EXPECT_EQ(honest.row.check->scope.has_value(), count == 1);
    EXPECT_EQ(allocated == 0, units == 3) << "there the one set is on the host";
    EXPECT_TRUE(Trial(sets, remembering).row.check->remembers) << units;
  }
  const Device tiny = fake_device(
      device(), {.properties = [](DeviceInfo& info) { info.memory_bytes = 2 * copied_bytes; }});
  EXPECT_THAT([&] { InputSets(Stream::default_of(tiny), copy_operands(), 1); },
              throws<OutOfMemory>("no room"));
}

}  // namespace
}  // namespace kerngauge::test
