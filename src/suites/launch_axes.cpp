#include "suites/launch_axes.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "suites/axes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites {

Axis block_axis() {
  return {.name = "block", .least = 32, .most = 1024, .step = 32, .on = On::kernels};
}

Axis grid_axis() { return {.name = "grid", .most = 1U << 22, .on = On::kernels}; }

std::vector<Axis> with_shape_axes(std::vector<Axis> own) {
  own.push_back(block_axis());
  own.push_back(grid_axis());
  own.push_back({.name = "threads",
                 .most = 1U << 16,
                 .on = On::cpu,
                 .fallback = [](const DeviceInfo& device,
                                const Params&) { return std::uint64_t{device.compute_units}; },
                 .wide = {std::uint64_t{1}}});
  std::vector<std::string> isas = device::cpu::isa_names();
  isas.insert(isas.begin(), "auto");
  own.push_back(one_of("isa", std::move(isas), On::cpu));
  return own;
}

std::vector<Axis> with_launch_axes(std::vector<Axis> own) {
  own.push_back(one_of("cache", {"cold", "hot"}));
  return with_shape_axes(std::move(own));
}

std::vector<Axis> without(std::vector<Axis> axes, std::initializer_list<std::string_view> names) {
  std::erase_if(axes, [&](const Axis& axis) { return std::ranges::count(names, axis.name) != 0; });
  return axes;
}

ops::Shape shape_from(const Params& params) {
  const auto chosen = [&](const char* axis) -> std::optional<unsigned> {
    if (results::find(params, axis) == nullptr) return std::nullopt;
    return static_cast<unsigned>(results::number(params, axis));
  };
  return {chosen("block"), chosen("grid")};
}

unsigned threads_from(const DeviceInfo& device, const Params& params) {
  if (device::runs_kernels(device) || results::find(params, "threads") == nullptr)
    return system::thread_count();
  const auto threads = static_cast<unsigned>(results::number(params, "threads"));
  if (threads <= device.compute_units) return threads;
  throw Unsupported(fmt::format(
      "that is more threads than the {} that this process has, by its affinity and quota",
      device.compute_units));
}

std::unique_ptr<device::cpu::Restriction> restriction_from(const DeviceInfo& device,
                                                           const Params& params) {
  const Value* isa = results::find(params, "isa");
  if (device::runs_kernels(device) || isa == nullptr || results::says(params, "isa", "auto"))
    return nullptr;
  return std::make_unique<device::cpu::Restriction>(std::get<std::string>(*isa));
}

bool wants_hot_cache(const Params& params) { return results::says(params, "cache", "hot"); }

}  // namespace kerngauge::suites
