// The cost of one more operation or byte, from two launches that take turns.
#pragma once

#include "suites/energy/loads.hpp"

namespace kerngauge::suites {

/// A benchmark, and how to make a launch of it that does less.
struct Dosed {
  /// With a quarter of the work, or with the loop alone.
  [[nodiscard]] Params lighter(const Params& params) const;

  Benchmark subject;
  /// The axis that sets how much a launch does. It is null for an operation whose loop costs about
  /// as much as it does, and then the subject must heed `is_loop_alone`.
  const char* dose = nullptr;
};

/// `more` must just have been running for ten ticks or more.
results::Estimate marginal_of(const Dosed& dosed, const measure::energy::Load& more,
                              const measure::energy::Load& fewer, measure::energy::Session& session,
                              const results::Estimate& base_watts);

}  // namespace kerngauge::suites
