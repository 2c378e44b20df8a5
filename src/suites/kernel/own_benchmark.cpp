#include "suites/kernel/own_benchmark.hpp"

#include <fmt/format.h>

#include "measure/judge/judge.hpp"
#include "measure/own_work.hpp"
#include "suites/kernel/own_subject.hpp"

namespace kerngauge::suites::kernel {
namespace {

/// Against an answer of its own precision, an output's error may be hidden or doubled.
std::vector<std::string> notes_on(const Spec& spec) {
  std::vector<std::string> notes;
  for (const Argument& array : spec.arguments) {
    if (spec.reference && array.is_output && array.type.is_float() && !is_given(array.expected) &&
        array.reference_type != measure::f64 &&
        array.reference_type.precision() <= array.type.precision())
      notes.push_back(fmt::format(
          "the error of {} is its distance from a reference in {}, which is not exact itself",
          array.name, array.reference_type.name));
  }
  return notes;
}

measure::Work work_of(const Spec& spec, const DeviceInfo& device, const Params& params) {
  if (!can_run(spec, device))
    throw Unsupported(
        fmt::format("{} cannot run {}", device.id, spec.source->path.filename().string()));
  const Configuration configuration = Configurer(spec).configure(params);
  const device::Triple& groups = configuration.launch.geometry.groups;
  const double grid = static_cast<double>(groups[0]) * static_cast<double>(groups[1]) *
                      static_cast<double>(groups[2]);
  if (grid > INT32_MAX)
    throw Unsupported(fmt::format("that is {} groups, and a launch has under 2^31", grid));
  const measure::Amounts amounts{configuration.bytes, configuration.ops, configuration.items};
  measure::Work work = amounts.work();
  work.launch = {configuration.launch.program, static_cast<unsigned>(grid), amounts.cost()};
  work.helper_programs = measure::Inspector::programs(device);
  work.notes = notes_on(spec);
  work.warnings = spec.warnings;
  work.wants_clean_cache = true;
  work.is_unchecked = spec.unchecked().has_value();
  return work;
}

std::unique_ptr<measure::Workload> prepare(const Spec& spec, Shelf& shelf, const Device& device,
                                           const Params& params, std::uint64_t seed) {
  const Stream stream = Stream::default_of(device);
  return std::make_unique<measure::Judge>(stream, own_subject(spec, shelf, stream, params, seed));
}

}  // namespace

std::string benchmark_name(const Spec& spec) { return "kernel/" + spec.name; }

bool can_run(const Spec& spec, const DeviceInfo& device) {
  if (spec.source->language == device::Language::shared_dialect)
    return device::runs_kernels(device);
  return device.api == (spec.source->language == device::Language::cuda ? Api::cuda : Api::opencl);
}

Benchmark own_benchmark(const std::shared_ptr<const Spec>& spec) {
  return {
      .name = benchmark_name(*spec),
      .work = [spec](const DeviceInfo& device,
                     const Params& params) { return work_of(*spec, device, params); },
      .prepare = [spec, shelf = std::make_shared<Shelf>()](
                     const Device& device, const Params& params,
                     std::uint64_t seed) { return prepare(*spec, *shelf, device, params, seed); }};
}

}  // namespace kerngauge::suites::kernel
