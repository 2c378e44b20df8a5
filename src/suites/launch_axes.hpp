// The axes that say how a launch runs, whatever it computes: `cache`, and its shape.
#pragma once

#include "device/cpu/isa.hpp"
#include "ops/shape.hpp"
#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Axis block_axis();
Axis grid_axis();
/// `block` and `grid` for kernels; `threads` and `isa` for `cpu`.
std::vector<Axis> with_shape_axes(std::vector<Axis> own);
/// `cache` as well.
std::vector<Axis> with_launch_axes(std::vector<Axis> own);

/// Takes out axes that a benchmark has no use for.
std::vector<Axis> without(std::vector<Axis> axes, std::initializer_list<std::string_view> names);

ops::Shape shape_from(const Params& params);

/// Throws Unsupported if the device has fewer.
unsigned threads_from(const DeviceInfo& device, const Params& params);
/// Null unless `isa` names one.
std::unique_ptr<device::cpu::Restriction> restriction_from(const DeviceInfo& device,
                                                           const Params& params);
bool wants_hot_cache(const Params& params);

}  // namespace kerngauge::suites
