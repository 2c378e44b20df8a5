#include "suites/launch_axes.hpp"

#include "suites/axes.hpp"

namespace kerngauge::suites {

Axis grid_axis() { return {.name = "grid", .most = 1U << 22, .kernels_only = true}; }

std::vector<Axis> with_shape_axes(std::vector<Axis> own) {
  own.push_back({.name = "block", .least = 32, .most = 1024, .step = 32, .kernels_only = true});
  own.push_back(grid_axis());
  return own;
}

std::vector<Axis> with_launch_axes(std::vector<Axis> own) {
  own.push_back(one_of("cache", {"cold", "hot"}));
  return with_shape_axes(std::move(own));
}

ops::Shape shape_from(const Params& params) {
  const auto chosen = [&](const char* axis) -> std::optional<unsigned> {
    if (results::find(params, axis) == nullptr) return std::nullopt;
    return static_cast<unsigned>(results::number(params, axis));
  };
  return {chosen("block"), chosen("grid")};
}

bool wants_hot_cache(const Params& params) { return results::says(params, "cache", "hot"); }

}  // namespace kerngauge::suites
