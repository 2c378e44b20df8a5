// A math row: the timed loop, its replay, and the survey of its error.
#pragma once

#include "suites/math/accuracy.hpp"
#include "suites/math/loop.hpp"

namespace kerngauge::suites::math {

struct Task {
  Variant variant;
  /// What it is compared with, unless it is that itself.
  std::optional<Variant> precise;
  Inputs inputs;
  Coverage coverage;
  LoopPlan loop;
  std::optional<LoopPlan> precise_loop;  ///< On `cpu` its width differs.
};

measure::Work work_of(const DeviceInfo& device, const Task& task);

std::unique_ptr<measure::Workload> prepare(const Device& device, const Task& task);

/// The same for the task's loop without the function.
measure::Work empty_loop_work(const Task& task);
std::unique_ptr<measure::Workload> prepare_empty_loop(const Device& device, const Task& task);

}  // namespace kerngauge::suites::math
