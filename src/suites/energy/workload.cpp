#include "suites/energy/workload.hpp"

#include "suites/energy/base_power.hpp"

namespace kerngauge::suites {
namespace {

using measure::energy::Load;
using measure::energy::Session;
using enum EnergyStudy::Aim;

/// In the meter's ticks.
constexpr int rewarming = 10;

Params params_of(const Ingredient& ingredient, const DeviceInfo& device) {
  Params params;
  for (const Axis& axis : ingredient.source.subject.axes) {
    if (const Value* chosen = results::find(ingredient.chosen, axis.name)) {
      params.emplace_back(axis.name, *chosen);
    } else if (axis.fallback && axis.exists_on(device)) {
      params.emplace_back(axis.name, axis.fallback(device, params));
    }
  }
  return params;
}

class EnergyWorkload final : public measure::Workload {
 public:
  EnergyWorkload(EnergyStudy study, const Device& device, Params params, std::uint64_t seed)
      : study_(std::move(study)),
        params_(std::move(params)),
        work_(study_.dosed.subject.work(device.info(), params_)),
        subject_(study_.dosed.subject.prepare(device, params_, seed)),
        loads_(device, seed) {
    subject_->progress = [this](double share) { progress(share); };
    if (study_.aim == marginal_cost)
      fewer_ = loads_.add(study_.dosed.subject, study_.dosed.lighter(params_));
  }

  void restore(const Stream& stream) override { subject_->restore(stream); }
  void launch(const Stream& stream) override { subject_->launch(stream); }
  void spoil_outputs(const Stream& stream) override { subject_->spoil_outputs(stream); }

  results::Check check(const Stream& stream) override {
    return failure_ ? *failure_ : subject_->check(stream);
  }
  void annotate(results::Row& row) const override { subject_->annotate(row); }
  std::vector<results::Comparison> comparisons(const Stream& stream) override {
    return subject_->comparisons(stream);
  }

  void study(Session& session, results::Row& row) override {
    results::Energy& energy = *row.energy;
    measure::energy::Meter& meter = session.meter();
    energy.base_watts = meter.base_watts;
    if (!meter.base_watts || study_.aim == base_power) {
      BasePower(study_.fma, loads_).estimate(session, energy);
      if (fewer_) session.run(own_load(), 0, rewarming);
    }
    if (!energy.base_watts) {
      row.warnings.emplace_back(
          "base power is unknown, and so is the marginal cost: the device was at its power cap, or "
          "ran equally fast on few blocks and on many; stop other work");
      return;
    }
    costs_ = meter.marginal_costs;
    if (fewer_) add_marginal_cost(session, *fewer_, energy, row.warnings);
    if (study_.aim == prediction) add_prediction(session, energy, row.notes);
    failure_ = loads_.failure(session.stream());
    if (failure_) return;
    meter.base_watts = energy.base_watts;
    meter.marginal_costs = costs_;
  }

 private:
  [[nodiscard]] Load own_load() { return {this, work_.amount}; }

  void add_marginal_cost(Session& session, const Load& fewer, results::Energy& energy,
                         std::vector<std::string>& warnings) {
    const results::Estimate cost =
        marginal_of(study_.dosed, own_load(), fewer, session, energy.base_watts.value());
    energy.marginal = costs_[{study_.dosed.subject.name, params_}] = cost;
    if (cost.high - cost.value > 0.05 * cost.value)
      warnings.emplace_back("noisy: the marginal cost is not known to 5%");
    if (study_.dosed.dose != nullptr &&
        std::abs(cost.value - energy.over_idle) > 0.25 * std::abs(energy.over_idle))
      warnings.emplace_back(
          "the marginal cost and the power over idle are more than a quarter apart");
  }

  /// From an earlier row if there was one, and otherwise measured now.
  double cost_of(const Ingredient& ingredient, Session& session,
                 const results::Estimate& base_watts) {
    const Dosed& source = ingredient.source;
    const Params params = params_of(ingredient, loads_.device());
    const auto [place, is_new] = costs_.try_emplace({source.subject.name, params});
    if (is_new) {
      const Load more = loads_.add(source.subject, params);
      const Load fewer = loads_.add(source.subject, source.lighter(params));
      session.run(more, 0, rewarming);
      place->second = marginal_of(source, more, fewer, session, base_watts);
    }
    return place->second.value;
  }

  void add_prediction(Session& session, results::Energy& energy, std::vector<std::string>& notes) {
    double joules = 0;
    for (const Ingredient& ingredient : study_.ingredients)
      joules += ingredient.amount(work_) * cost_of(ingredient, session, energy.base_watts.value());
    energy.predicted = energy.base_watts.value().value / energy.rate + joules / work_.amount;
    if (!energy.throttles.empty())
      notes.emplace_back(
          "a throttled device lowers its voltage, so it takes less than is predicted");
  }

  EnergyStudy study_;
  Params params_;
  measure::Work work_;
  std::unique_ptr<measure::Workload> subject_;
  Loads loads_;
  std::optional<Load> fewer_;
  /// The meter is given them only once the further loads have passed their checks.
  decltype(measure::energy::Meter::marginal_costs) costs_;
  std::optional<results::Check> failure_;
};

}  // namespace

measure::Work energy_work(const EnergyStudy& study, const DeviceInfo& device,
                          const Params& params) {
  measure::Work work = study.dosed.subject.work(device, params);
  work.is_about_energy = true;
  const auto needs = [&](const Benchmark& benchmark, const Params& its) {
    work.helper_programs.push_back(benchmark.work(device, its).launch.value().program);
  };
  if (study.aim == marginal_cost) needs(study.dosed.subject, study.dosed.lighter(params));
  for (const Ingredient& ingredient : study.ingredients)
    needs(ingredient.source.subject, params_of(ingredient, device));
  if (study.aim == base_power) {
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
