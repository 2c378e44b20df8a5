// The axes that say how a launch runs, whatever it computes: `cache`, `block` and `grid`.
#pragma once

#include "ops/shape.hpp"
#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Axis grid_axis();
/// `block` and `grid`.
std::vector<Axis> with_shape_axes(std::vector<Axis> own);
/// `cache` as well.
std::vector<Axis> with_launch_axes(std::vector<Axis> own);

ops::Shape shape_from(const Params& params);

bool wants_hot_cache(const Params& params);

}  // namespace kerngauge::suites
