#include <fmt/format.h>

#include "device/registry.hpp"
#include "run/own_file.hpp"
#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/own_benchmark.hpp"
#include "system/text.hpp"

namespace kerngauge::run {
namespace {

using suites::kernel::Spec;

/// By default CUDA's first, else the largest GPU, else any that can.
std::vector<DeviceInfo> devices_for(const Spec& spec, const std::vector<std::string>& ids) {
  const auto can = [&](const DeviceInfo& device) { return can_run(spec, device); };
  if (ids.empty() && can(device::best_device())) return {device::best_device()};
  const bool any = ids.empty() || std::ranges::any_of(ids, [](const auto& id) {
                     return system::lower_case(id) == "all";
                   });
  std::vector<DeviceInfo> chosen = any ? devices() : select_devices(ids);
  const auto needs = spec.source->language == device::Language::cuda ? "a CUDA device"
                     : spec.source->language == device::Language::opencl
                         ? "an OpenCL device"
                         : "a CUDA or OpenCL device";
  if (const auto unable = std::ranges::find_if_not(chosen, can); !any && unable != chosen.end())
    throw InvalidArgument(fmt::format("{} cannot run {}, which needs {}", unable->id,
                                      spec.source->path.string(), needs));
  std::erase_if(chosen, std::not_fn(can));
  if (chosen.empty())
    throw Unsupported(fmt::format("{} needs {}; `kerngauge devices` says what is missing",
                                  spec.source->path.string(), needs));
  if (!ids.empty()) return chosen;
  return {std::ranges::max(chosen, {}, [](const DeviceInfo& device) {
    return std::pair(device.is_gpu, device.compute_units);
  })};
}

}  // namespace

OwnFile own_spec(const OwnRequest& request) {
  if (request.reference)
    throw InvalidArgument("--reference is for a Python file; a spec names its own reference");
  const Spec spec = suites::kernel::read_spec(request.file);
  if (const auto place = spec.unchecked(); place && !request.options.unchecked)
    place->refuse(
        "nothing checks the output; give it expect, expect_file or a reference kernel, or pass "
        "--unchecked");
  OwnFile own{.space = Space(spec, request.settings),
              .place = spec.call.place,
              .devices = devices_for(spec, request.devices),
              .files = spec.files,
              .fingerprint = spec.fingerprint,
              .problem_axes = problem_axes(spec),
              .is_traced = spec.source->is_traced};
  own.worker.arguments.push_back("--spec=" + request.file);
  own.worker.arguments.push_back("--fingerprint=" + spec.fingerprint);
  return own;
}

}  // namespace kerngauge::run
