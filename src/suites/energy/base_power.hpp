// What a device draws for being at work at all: its power, drawn out to a rate of zero.
#pragma once

#include "suites/energy/loads.hpp"

namespace kerngauge::suites {

class BasePower {
 public:
  /// The launches of `fma`, which is arith/fma-f32, that it takes.
  static std::vector<Params> cases(const DeviceInfo& device);

  BasePower(const Benchmark& fma, Loads& loads);

  /// Fills in the record's base power, where the device allows an estimate.
  void estimate(measure::energy::Session& session, results::Energy& energy) const;

 private:
  /// By occupancy, and then as many by blocks.
  std::vector<measure::energy::Load> loads_;
};

}  // namespace kerngauge::suites
