// Measuring one row in this process.
#pragma once

#include "run/plan.hpp"
#include "run/worker.hpp"
#include "suites/catalog.hpp"

namespace kerngauge::test {

inline const measure::Options brief{.min_time = std::chrono::milliseconds(2)};

inline results::Row measured(const Device& device, const suites::Benchmark& benchmark,
                             const std::vector<std::string>& settings = {},
                             const measure::Options& options = brief) {
  const results::Row planned =
      run::make_plan({&benchmark}, {device.info()}, settings, false)[0].rows[0];
  return run::measure_row(benchmark, [&] { return device; }, planned, options);
}

inline const suites::Benchmark& named(const std::string& name) {
  static const suites::Catalog catalog = suites::catalog();
  return *run::select_benchmarks(catalog, {name}).front();
}

inline measure::Work work_on(const DeviceInfo& device, const std::string& name,
                             const std::vector<std::string>& settings = {}) {
  return named(name).work(
      device, run::make_plan({&named(name)}, {device}, settings, false)[0].rows[0].params);
}

}  // namespace kerngauge::test
