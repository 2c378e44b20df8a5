#include "suites/launch_axes.hpp"

namespace kerngauge::suites {

std::vector<Axis> with_launch_axes(std::vector<Axis> own) {
  own.push_back({.name = "cache",
                 .words = {"cold", "hot"},
                 .fallback = [](const DeviceInfo&, const Params&) { return "cold"; }});
  own.push_back({.name = "block", .least = 32, .most = 1024, .step = 32, .kernels_only = true});
  own.push_back({.name = "grid", .most = 1U << 22, .kernels_only = true});
  return own;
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
