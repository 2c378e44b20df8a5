#include "run/programs.hpp"

#include <kerngauge/error.hpp>
#include <set>

#include "measure/timer.hpp"

namespace kerngauge::run {

std::vector<device::Program> programs_of(const suites::Catalog& catalog, const DeviceInfo& device,
                                         std::span<const results::Row> rows) {
  std::vector<device::Program> programs;
  std::set<std::string> seen;
  for (const results::Row& row : rows) {
    const auto benchmark = std::ranges::find(catalog, row.benchmark, &suites::Benchmark::name);
    measure::Work work;
    try {
      work = benchmark->work(device, row.params);
    } catch (const Unsupported&) {
      continue;
    }
    std::vector<device::Program> wanted = std::move(work.helper_programs);
    wanted.insert(wanted.end(), work.other_programs.begin(), work.other_programs.end());
    if (work.launch) wanted.push_back(work.launch->program);
    if (work.cost()) wanted.push_back(measure::Timer::trial_program());
    for (const device::Program& program : wanted) {
      if (seen.insert(identity(program)).second) programs.push_back(program);
    }
  }
  return programs;
}

}  // namespace kerngauge::run
