#include "cli/commands.hpp"
#include "device/compile_cache.hpp"
#include "device/cuda/cuda.hpp"
#include "device/cuda/nvrtc.hpp"
#include "run/plan.hpp"
#include "run/programs.hpp"
#include "system/text.hpp"
#include "system/threads.hpp"

namespace kerngauge::cli {
namespace {

using device::cuda::Nvrtc;

DeviceInfo device_for(const std::string& architecture) {
  const std::string name = system::lower_case(system::trimmed(architecture));
  const auto& known = Nvrtc::newest().architectures();
  for (const int capability : known) {
    if (name == fmt::format("sm_{}", capability)) {
      DeviceInfo info = device::cuda::typical_device(static_cast<unsigned>(capability));
      Nvrtc::newest().equip(info);
      return info;
    }
  }
  throw InvalidArgument(fmt::format("{} does not compile for '{}'; it knows sm_{}",
                                    Nvrtc::newest().name(), architecture,
                                    fmt::join(known, ", sm_")));
}

}  // namespace

ExitStatus compile_command(const suites::Catalog& catalog, const Arguments& arguments) {
  const bool is_spec = std::ranges::any_of(arguments.patterns, [](const std::string& pattern) {
    return system::lower_case(pattern).ends_with(".toml");
  });
  const auto benchmarks =
      is_spec ? run::Benchmarks() : run::select_benchmarks(catalog, arguments.patterns);
  std::vector<DeviceInfo> devices;
  std::ranges::transform(arguments.architectures, std::back_inserter(devices), device_for);
  if (is_spec) return compile_spec_command(arguments, devices);
  for (const auto& plan : run::make_plan(benchmarks, devices, arguments.settings, arguments.full)) {
    auto programs = run::programs_of(catalog, plan.device, plan.rows);
    programs.push_back(device::cuda::gate_program());
    system::in_turns(programs.size(), [&](std::uint64_t i) {
      const Stopwatch watch;
      const auto binary = Nvrtc::newest().compile(programs[i], plan.device);
      if (!binary.stored) {
        throw Error(fmt::format(
            "cannot write to the cache '{}'; set KERNGAUGE_CACHE to a folder that can be written",
            device::cache_folder().string()));
      }
      fmt::print("{:7} {:60} {:7} bytes  {}\n", plan.device.id, describe(programs[i]),
                 binary.image.size(),
                 binary.cached ? "cached" : fmt::format("{:.1f} s", watch.elapsed().count()));
    });
  }
  return all_well;
}

}  // namespace kerngauge::cli
