// An energy row: an ordinary one, and after its steady window the loads that explain its power.
#pragma once

#include "suites/energy/marginal.hpp"

namespace kerngauge::suites {

/// A kind of work whose marginal cost goes into a prediction.
struct Ingredient {
  Dosed source;
  Params chosen;  ///< The source's other params are its defaults.
  /// How much of it one launch of the predicted work has.
  std::function<double(const measure::Work&)> amount;
};

struct EnergyStudy {
  enum class Aim : std::uint8_t { base_power, marginal_cost, prediction };

  Aim aim;
  Dosed dosed;
  Benchmark fma;  ///< arith/fma-f32, for base power.
  std::vector<Ingredient> ingredients;
};

measure::Work energy_work(const EnergyStudy& study, const DeviceInfo& device, const Params& params);

std::unique_ptr<measure::Workload> prepare_energy(const EnergyStudy& study, const Device& device,
                                                  const Params& params, std::uint64_t seed);

}  // namespace kerngauge::suites
