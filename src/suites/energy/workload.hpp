// An energy row: an ordinary one, and after its steady window the loads that give its marginal
// cost.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

struct EnergyStudy {
  Benchmark subject;
  /// The axis that sets how many operations a launch does. Without one, it is about base power.
  const char* dose = nullptr;
  Benchmark fma;  ///< arith/fma-f32, for base power.
};

measure::Work energy_work(const EnergyStudy& study, const DeviceInfo& device, const Params& params);

std::unique_ptr<measure::Workload> prepare_energy(const EnergyStudy& study, const Device& device,
                                                  const Params& params, std::uint64_t seed);

}  // namespace kerngauge::suites
