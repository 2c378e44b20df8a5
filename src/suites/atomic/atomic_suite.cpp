#include "suites/atomic/atomic_suite.hpp"

#include "suites/atomic/contention.hpp"
#include "suites/axes.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites {
namespace atomic {
namespace {

/// A counter for each slot.
Value uncontended(const DeviceInfo& device, const Params& params) {
  return std::bit_ceil(slots_together(device, params));
}

/// Operations that queue for a few counters in device memory take long.
Value usual_attempts(const DeviceInfo& device, const Params& params) {
  const bool queue = slots_together(device, params) > 4096 * results::number(params, "addresses");
  return std::uint64_t{queue ? 8U : 256U};
}

std::vector<Params> in_shared_memory(const DeviceInfo& device, const Params& /*first*/,
                                     bool named) {
  if (!named || !device::runs_kernels(device)) return {};
  return {{{"space", "shared"}}};
}

std::vector<Params> contention_sweep(bool swaps, const DeviceInfo& device, const Params& quick) {
  std::vector<Params> rows;
  if (!swaps) rows.push_back({{"result", "used"}});
  const std::uint64_t factor = device::runs_kernels(device) ? 4 : 2;
  for (const Params& space : {Params{}, {{"space", "shared"}}}) {
    Params all = space;
    all.insert(all.end(), quick.begin(), quick.end());
    for (std::uint64_t addresses = 1; addresses < slots_together(device, all); addresses *= factor)
      vary(rows, "addresses", {addresses}, space);
  }
  return rows;
}

Benchmark declare(bool swaps, const char* name, const char* summary) {
  std::vector<Axis> axes =
      without(with_shape_axes({one_of("space", {"device", "shared"}, On::kernels)}), {"isa"});
  if (!swaps) axes.insert(axes.begin() + 1, one_of("result", {"dropped", "used"}));
  // The last two follow from the shape.
  axes.push_back(power_of_two_axis("addresses", 1, 1U << 26, uncontended));
  axes.push_back({.name = "iterations", .most = 1U << 14, .fallback = usual_attempts});
  return {.name = name,
          .summary = summary,
          .axes = std::move(axes),
          .sweep = std::bind_front(contention_sweep, swaps),
          .work = std::bind_front(contention_work, swaps),
          .prepare = std::bind_front(prepare_contention, swaps),
          .also_quick = in_shared_memory,
          .is_quick = !swaps};
}

}  // namespace
}  // namespace atomic

Catalog atomic_suite() {
  return {
      atomic::declare(false, "atomic/fetch-add",
                      "atomic additions to `addresses` counters of 32 bits"),
      atomic::declare(true, "atomic/cas", "the same by compare-and-swap; an op is one attempt")};
}

}  // namespace kerngauge::suites
