#include "suites/math/math_suite.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "suites/axes.hpp"
#include "suites/launch_axes.hpp"
#include "suites/math/workload.hpp"

namespace kerngauge::suites {
namespace math {
namespace {

using results::says;

constexpr std::array<std::uint64_t, 6> widths{1, 2, 3, 4, 8, 16};

const std::string& word(const Params& params, const char* axis) {
  return std::get<std::string>(*results::find(params, axis));
}

const Format& format_of(const Params& params) { return says(params, "type", "f32") ? f32 : f64; }

bool has_range(const Function& function, const std::string& name) {
  return std::ranges::count(function.regimes.named, name, &NamedRange::name) != 0;
}

/// Another function's name for a range gives an unsupported row, so that one --set serves them all.
Axis range_axis(const Function& function) {
  std::vector<std::string> names;
  for (const NamedRange& named : function.regimes.named) names.emplace_back(named.name);
  names.emplace_back("all");
  Axis axis = one_of("range", names);
  axis.form = function.arity() == 1 ? "LO:HI" : "LO:HI/LO:HI";
  axis.read = [&function](const std::string& text) {
    const auto knows = [&](const Function& other) { return has_range(other, text); };
    if (std::ranges::any_of(functions(), knows)) return text;
    try {
      range_of(function, f32, text);
    } catch (const InvalidArgument&) {
      range_of(function, f64, text);
    }
    return text;
  };
  return axis;
}

Axis width_axis() {
  return {.name = "width",
          .on = On::kernels,
          .fallback = always(std::uint64_t{1}),
          .read =
              [](const std::string& text) {
                for (const std::uint64_t width : widths) {
                  if (text == std::to_string(width)) return width;
                }
                throw InvalidArgument("1, 2, 3, 4, 8 or 16");
              },
          .form = "2|3|4|8|16"};
}

Axis inputs_axis(const Function& function) {
  return {
      .name = "inputs",
      .words = {"all"},
      .most = Coverage::most_samples,
      .fallback = [&function](const DeviceInfo& device, const Params& params) -> Value {
        if (device.is_gpu && device.has_f64 && function.arity() == 1 && format_of(params).is_f32())
          return "all";
        return std::uint64_t{1} << (device.is_gpu ? 16 : 14);
      }};
}

Task task_from(const Function& function, const DeviceInfo& device, const Params& params,
               std::uint64_t seed) {
  const Format& format = format_of(params);
  const bool has_width = results::find(params, "width") != nullptr;
  const auto width = has_width ? static_cast<unsigned>(results::number(params, "width")) : 1;
  const Variant variant = variant_of(function, format, word(params, "variant"), width, device);
  std::optional<Variant> precise;
  if (!says(params, "variant", "precise"))
    precise = variant_of(function, format, "precise", width, device);

  Inputs inputs{.function = &function, .format = format, .seed = seed};
  try {
    inputs.range = range_of(function, format, word(params, "range"));
  } catch (const InvalidArgument& rule) {
    throw Unsupported(
        fmt::format("for {} in {}, range must be {}", function.name, format.name, rule.what()));
  }
  std::optional<std::uint64_t> samples;
  if (!says(params, "inputs", "all")) samples = results::number(params, "inputs");

  const ops::Shape shape = shape_from(params);
  const bool latency = says(params, "mode", "latency");
  if (latency && (shape.block || shape.grid))
    throw Unsupported("a latency is one thread's, and takes no `block` or `grid`");
  Task task{variant, precise, inputs, Coverage(inputs, samples),
            LoopPlan(variant, device, shape, latency)};
  if (precise) task.precise_loop.emplace(*precise, device, shape, latency);
  return task;
}

/// The quick set has no time for more than the two ends.
std::vector<Params> other_variants(const Function& function, const DeviceInfo& device,
                                   const Params& first, bool named) {
  std::vector<Params> rows;
  for (const std::string& name : variants_on(device, function, format_of(first))) {
    if (named || name == "native" || name == "sleef") rows.push_back({{"variant", name}});
  }
  return rows;
}

std::vector<Params> wide_sweep(const Function& function, const DeviceInfo& device,
                               const Params& quick) {
  std::vector<Params> rows{{{"range", "all"}}};
  for (const NamedRange& named : function.regimes.named) rows.push_back({{"range", named.name}});
  if (device.has_f64 && says(quick, "variant", "precise")) rows.push_back({{"type", "f64"}});
  if (results::find(quick, "block") == nullptr && results::find(quick, "grid") == nullptr)
    rows.push_back({{"mode", "latency"}});
  if (device.api == Api::opencl) vary(rows, "width", {4, 16});
  return rows;
}

Benchmark declare(const Function& function) {
  return {.name = fmt::format("math/{}", function.name),
          .summary = fmt::format("calls of {}, and their error{}", function.name,
                                 function.short_name != nullptr ? ""
                                 : function.intrinsic.name != nullptr
                                     ? "; native only on CUDA, and no half"
                                     : "; it has no native or half"),
          .axes = with_shape_axes({one_of("type", {"f32", "f64"}), one_of("variant", variant_names),
                                   range_axis(function), one_of("mode", {"throughput", "latency"}),
                                   width_axis(), inputs_axis(function)}),
          .sweep = std::bind_front(wide_sweep, std::cref(function)),
          .work =
              [&function](const DeviceInfo& device, const Params& params) {
                const Task task = task_from(function, device, params, 0);
                return is_loop_alone(params) ? empty_loop_work(task) : work_of(device, task);
              },
          .prepare =
              [&function](const Device& device, const Params& params, std::uint64_t seed) {
                const Task task = task_from(function, device.info(), params, seed);
                return is_loop_alone(params) ? prepare_empty_loop(device, task)
                                             : prepare(device, task);
              },
          .also_quick = std::bind_front(other_variants, std::cref(function)),
          .traits = {Trait::math}};
}

}  // namespace
}  // namespace math

Catalog math_suite() {
  Catalog suite;
  std::ranges::transform(math::functions(), std::back_inserter(suite), math::declare);
  return suite;
}

}  // namespace kerngauge::suites
