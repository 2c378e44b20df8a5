#include <fmt/format.h>

#include "device/compile_cache.hpp"
#include "device/registry.hpp"
#include "run/own_file.hpp"
#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/files.hpp"
#include "suites/kernel/own_benchmark.hpp"
#include "suites/kernel/python_reference.hpp"
#include "suites/kernel/read_spec.hpp"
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
  const device::Source& source = narrowest_source(spec);
  const auto needs = source.language == device::Language::shared_dialect ? "a CUDA or OpenCL device"
                     : source.language == device::Language::opencl       ? "an OpenCL device"
                                                                         : "a CUDA device";
  if (const auto unable = std::ranges::find_if_not(chosen, can); !any && unable != chosen.end())
    throw InvalidArgument(
        fmt::format("{} cannot run {}, which needs {}", unable->id, source.path.string(), needs));
  std::erase_if(chosen, std::not_fn(can));
  if (chosen.empty())
    throw Unsupported(fmt::format("{} needs {}; `kerngauge devices` says what is missing",
                                  source.path.string(), needs));
  if (!ids.empty()) return chosen;
  return {std::ranges::max(chosen, {}, [](const DeviceInfo& device) {
    return std::pair(device.is_gpu, device.compute_units);
  })};
}

/// Adds the files that only other values of the axes lead to, and those that Python has imported.
void add_later_files(const Spec& spec, OwnFile& own) {
  std::set<std::filesystem::path> later = own.space.files();
  if (spec.python)
    later.insert(spec.python->running->files().begin(), spec.python->running->files().end());
  for (const std::filesystem::path& known : spec.files) later.erase(known);
  for (const std::filesystem::path& file : later) {
    own.fingerprint =
        device::fingerprint({own.fingerprint, suites::kernel::read_bytes(file, UINT64_MAX)});
    own.files.push_back(file);
  }
}

}  // namespace

OwnFile own_spec(const OwnRequest& request) {
  if (request.reference)
    throw InvalidArgument("--reference is for a Python file; a spec names its own reference");
  const Spec spec =
      suites::kernel::read_spec(request.file, suites::kernel::Python::run, request.options.timeout);
  if (const auto place = spec.unchecked(); place && !request.options.unchecked)
    place->refuse(
        "nothing checks the output; give it expect, expect_file or a reference, or pass "
        "--unchecked");
  OwnFile own{.space = Space(spec, request.settings),
              .place = spec.steps[0].place,
              .devices = devices_for(spec, request.devices),
              .files = spec.files,
              .fingerprint = spec.fingerprint,
              .problem_axes = problem_axes(spec),
              .is_traced = std::ranges::all_of(
                  spec.all_steps(), [](const auto* step) { return step->source->is_traced; })};
  add_later_files(spec, own);
  if (spec.python) own.worker.timeouts_to_start = measure::timeouts_to_load;
  own.worker.arguments.push_back("--spec=" + request.file);
  own.worker.arguments.push_back("--fingerprint=" + spec.fingerprint);
  return own;
}

}  // namespace kerngauge::run
