#include "suites/group/group_suite.hpp"

#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/group/collective.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites {
namespace group {
namespace {

bool is_over_array(const Params& params) { return results::says(params, "scope", "device"); }

Axis group_bytes_axis() {
  Axis axis = bytes_axis(16, {});
  axis.fallback = [](const DeviceInfo& device, const Params& params) -> Value {
    if (!is_over_array(params)) return default_bytes(device, 32 * KiB);
    return default_bytes(device, device.is_gpu || device.api == Api::cpu ? 32 * MiB : 2 * MiB);
  };
  return axis;
}

/// The math suite's types give an unsupported row, so that one --set serves every suite.
Axis integer_type_axis() {
  Axis axis = one_of("type", {"u32", "u64"});
  axis.read = [](const std::string& text) -> Value {
    if (text == "f32" || text == "f64") return text;
    throw InvalidArgument("u32 or u64");
  };
  return axis;
}

std::vector<Params> other_scopes(const DeviceInfo& device, const Params& /*first*/, bool named) {
  if (!named || !device::runs_kernels(device)) return {};
  return {{{"scope", "block"}}, {{"scope", "warp"}}};
}

std::vector<Params> group_sweep(Kind kind, const DeviceInfo& device, const Params& quick) {
  std::vector<Params> rows;
  if (is_over_array(quick)) vary_bytes(rows, results::number(quick, "bytes") / 2, 16);
  for (const char* scope : {"device", "block", "warp"}) {
    const Params own{{"scope", scope}};
    if (!is_over_array(own) && !device::runs_kernels(device)) break;
    rows.emplace_back(own).emplace_back("type", "u64");
    if (kind != Kind::broadcast) rows.emplace_back(own).emplace_back("op", "min");
    if (!is_over_array(own) && device.opencl_c_version >= 200)
      rows.emplace_back(own).emplace_back("by", "driver");
  }
  if (device.is_gpu) vary(rows, "block", {64, 128, 256, 512, 1024}, {{"scope", "block"}});
  return rows;
}

Benchmark declare(Kind kind, const char* name, const char* summary) {
  std::vector<Axis> axes{one_of("scope", {"device", "block", "warp"}), integer_type_axis()};
  if (kind != Kind::broadcast) axes.push_back(one_of("op", {"add", "min"}));
  axes.insert(axes.end(), {group_bytes_axis(),
                           one_of("by", {"kernel", "driver"}, On::kernels),
                           {.name = "iterations", .most = 1U << 14, .on = On::kernels},
                           {.name = "loads", .most = 32, .on = On::kernels}});
  return {.name = name,
          .summary = summary,
          .axes = without(with_launch_axes(std::move(axes)), {"isa"}),
          .sweep = std::bind_front(group_sweep, kind),
          .work =
              [=](const DeviceInfo& device, const Params& params) {
                return (is_over_array(params) ? array_work : rounds_work)(kind, device, params);
              },
          .prepare =
              [=](const Device& device, const Params& params, std::uint64_t seed) {
                return (is_over_array(params) ? prepare_array : prepare_rounds)(kind, device,
                                                                                params, seed);
              },
          .also_quick = other_scopes,
          .is_quick = kind != Kind::broadcast};
}

}  // namespace
}  // namespace group

Catalog group_suite() {
  using enum group::Kind;
  return {group::declare(reduce, "group/reduce", "the sum or the minimum over a `scope`"),
          group::declare(scan, "group/scan", "the running sum or minimum over a `scope`"),
          group::declare(broadcast, "group/broadcast", "one value to all of a `scope`")};
}

}  // namespace kerngauge::suites
