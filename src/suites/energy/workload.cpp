#include "suites/energy/workload.hpp"

#include "measure/energy/estimates.hpp"
#include "suites/energy/base_power.hpp"
#include "system/sizes.hpp"

namespace kerngauge::suites {
namespace {

using measure::energy::Load;
using measure::energy::Session;

// In the meter's ticks. The two of a pair draw nearly the same, so a change shows at once.
constexpr int settling = 1;
constexpr int length = 2;
constexpr int rewarming = 10;
constexpr std::size_t fewest_rounds = 4;
constexpr std::size_t most_rounds = 10;
/// More rounds are taken while their own scatter leaves more doubt than this.
constexpr double wanted_uncertainty = 0.02;

/// A quarter of the work.
Params lighter(const EnergyStudy& study, const Params& params) {
  const std::uint64_t step = std::ranges::find(study.subject.axes, study.dose, &Axis::name)->step;
  return with(params, study.dose,
              round_up(divide_up(results::number(params, study.dose), 4), step));
}

results::Estimate marginal_of(Session& session, const Load& more, const Load& fewer,
                              const results::Estimate& base_watts) {
  std::vector<std::array<measure::energy::Stretch, 2>> rounds;
  measure::energy::Pair pair{more.amount, fewer.amount};
  const auto is_known = [&] {
    const auto scatter = marginal(pair, {base_watts.value, base_watts.value, base_watts.value});
    return scatter.high - scatter.value <= wanted_uncertainty * scatter.value;
  };
  while (rounds.size() < fewest_rounds || (rounds.size() < most_rounds && !is_known())) {
    session.share_done = static_cast<double>(rounds.size()) / most_rounds;
    // As A B B A, so that warming cancels, and half of the windows need no settling.
    const auto more_early = session.run(more, 0, length);
    const auto fewer_early = session.run(fewer, settling, length);
    const auto fewer_late = session.run(fewer, 0, length);
    rounds.insert(rounds.end(),
                  {{more_early, fewer_early}, {session.run(more, settling, length), fewer_late}});
    const measure::energy::Trace trace = session.trace();
    pair.rounds.clear();
    for (const auto& [of_more, of_fewer] : rounds)
      pair.rounds.emplace_back(trace.window(of_more), trace.window(of_fewer));
  }
  return marginal(pair, base_watts);
}

class EnergyWorkload final : public measure::Workload {
 public:
  EnergyWorkload(const EnergyStudy& study, const Device& device, const Params& params,
                 std::uint64_t seed)
      : subject_(study.subject.prepare(device, params, seed)),
        more_{subject_.get(), study.subject.work(device.info(), params).amount},
        loads_(device, seed),
        fma_(study.fma) {
    if (study.dose != nullptr) fewer_ = loads_.add(study.subject, lighter(study, params));
  }

  void launch(const Stream& stream) override { subject_->launch(stream); }
  void spoil_outputs(const Stream& stream) override { subject_->spoil_outputs(stream); }

  results::Check check(const Stream& stream) override {
    return failure_ ? *failure_ : subject_->check(stream);
  }

  void study(Session& session, results::Row& row) override {
    results::Energy& energy = *row.energy;
    auto& known_base = session.meter().base_watts;
    energy.base_watts = known_base;
    if (!known_base || !fewer_) {
      BasePower(fma_, loads_).estimate(session, energy);
      if (fewer_) session.run(more_, 0, rewarming);
    }
    if (!energy.base_watts) {
      row.warnings.emplace_back(
          "base power is unknown, and so is the marginal cost: the device was at its power cap, or "
          "ran equally fast on few blocks and on many; stop other work");
      return;
    }
    if (fewer_) energy.marginal = marginal_of(session, more_, *fewer_, *energy.base_watts);
    failure_ = loads_.failure(session.stream());
    if (!failure_) known_base = energy.base_watts;
    if (!energy.marginal) return;
    const auto [value, low, high] = *energy.marginal;
    if (high - value > 0.05 * value)
      row.warnings.emplace_back("noisy: the marginal cost is not known to 5%");
    if (std::abs(value - energy.over_idle) > 0.25 * std::abs(energy.over_idle))
      row.warnings.emplace_back(
          "the marginal cost and the power over idle are more than a quarter apart");
  }

 private:
  std::unique_ptr<measure::Workload> subject_;
  Load more_;
  Loads loads_;
  Benchmark fma_;
  std::optional<Load> fewer_;
  std::optional<results::Check> failure_;
};

}  // namespace

measure::Work energy_work(const EnergyStudy& study, const DeviceInfo& device,
                          const Params& params) {
  measure::Work work = study.subject.work(device, params);
  work.is_about_energy = true;
  if (study.dose == nullptr) {
    for (const Params& each : BasePower::cases(device))
      work.other_programs.push_back(study.fma.work(device, each).launch->program);
  }
  return work;
}

std::unique_ptr<measure::Workload> prepare_energy(const EnergyStudy& study, const Device& device,
                                                  const Params& params, std::uint64_t seed) {
  return std::make_unique<EnergyWorkload>(study, device, params, seed);
}

}  // namespace kerngauge::suites
