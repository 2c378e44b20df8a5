// Measuring one row in this process.
#pragma once

#include "run/plan.hpp"
#include "run/worker.hpp"

namespace kerngauge::test {

inline const measure::Options brief{.min_time = std::chrono::milliseconds(2)};

inline results::Row measured(const Device& device, const suites::Benchmark& benchmark,
                             const std::vector<std::string>& settings = {},
                             const measure::Options& options = brief) {
  const results::Row planned =
      run::make_plan({&benchmark}, {device.info()}, settings, false)[0].rows[0];
  return run::measure_row(benchmark, [&] { return device; }, planned, options);
}

}  // namespace kerngauge::test
