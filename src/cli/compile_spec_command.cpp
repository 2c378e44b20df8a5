#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/screen.hpp"
#include "device/cuda/own_compiler.hpp"
#include "report/cells.hpp"
#include "report/terminal.hpp"
#include "run/space.hpp"
#include "suites/kernel/read_spec.hpp"
#include "suites/kernel/signature.hpp"
#include "system/threads.hpp"

namespace kerngauge::cli {
namespace {

using suites::kernel::Configuration;
using suites::kernel::Launch;

/// With no driver at hand, any compiler will do.
constexpr int any_driver = INT32_MAX;

struct Compiled {
  device::Interface interface;
  std::optional<device::cuda::Usage> usage;
  std::string compiler;
  std::string refusal;  ///< Empty if it compiled.
  /// Without this, a refusal only means that the kernel does not fit the device.
  bool is_error = false;
};

using CompiledByIdentity = std::map<std::string, Compiled>;

Compiled compiled(const device::Program& program, const DeviceInfo& device) {
  try {
    const auto code = compile_own(program, device, device::cuda::Nvrtc::newest(), any_driver);
    const std::optional<device::cuda::Usage> usage = code.usage_of(program);
    const std::uint64_t shared = program.pool_bytes + (usage ? usage->shared_bytes : 0);
    if (program.block > device.max_block_threads || shared > device.local_bytes)
      throw Unsupported(fmt::format(
          "a block has {} threads and {} bytes of shared memory, and may have {} and {}",
          program.block, shared, device.max_block_threads, device.local_bytes));
    return {code.interface_of(program), usage, code.compiler};
  } catch (const Unsupported& refusal) {
    return {.refusal = refusal.what()};
  } catch (const device::CompileError& error) {
    return {.refusal = error.what(), .is_error = true};
  }
}

std::vector<const Launch*> launches_of(const Configuration& configuration) {
  std::vector<const Launch*> all;
  for (const auto* list : {&configuration.launches, &configuration.reference}) {
    for (const Launch& launch : *list) all.push_back(&launch);
  }
  return all;
}

CompiledByIdentity compile_all(std::span<const Configuration> configurations,
                               const DeviceInfo& device) {
  CompiledByIdentity all;
  std::vector<std::pair<const device::Program*, Compiled*>> jobs;
  for (const Configuration& configuration : configurations) {
    for (const Launch* launch : launches_of(configuration)) {
      if (const auto [place, is_new] = all.try_emplace(identity(launch->program)); is_new)
        jobs.emplace_back(&launch->program, &place->second);
    }
  }
  system::in_parallel(jobs.size(), 1, [&](std::uint64_t i, std::uint64_t /*one*/) {
    *jobs[i].second = compiled(*jobs[i].first, device);
  });
  return all;
}

std::string usage_line(const std::array<std::string, 7>& cells) {
  return fmt::format("{:>9} {:>7} {:>7} {:>7} {:>7}  {:10}  {}\n", cells[0], cells[1], cells[2],
                     cells[3], cells[4], cells[5], report::as_one_line(cells[6]));
}

/// Gives false if a kernel of the configuration does not compile.
bool show_usage(const Configuration& configuration, const CompiledByIdentity& all,
                std::set<std::string>& warnings) {
  const std::string params =
      report::params_text({.params = configuration.params, .defaults = {"cache"}}, true);
  for (const Launch* launch : launches_of(configuration)) {
    const Compiled& code = all.at(identity(launch->program));
    if (code.refusal.empty()) continue;
    put(stdout, usage_line({code.is_error ? "error" : "too large", "", "", "", "", "", params}) +
                    report::wrapped("    ", code.refusal));
    return !code.is_error;
  }
  for (std::string& warning :
       check_signatures(configuration, [&](const Launch& launch) -> const device::Interface& {
         return all.at(identity(launch.program)).interface;
       }))
    warnings.insert(std::move(warning));
  for (const Launch& launch : configuration.launches) {
    const Compiled& code = all.at(identity(launch.program));
    const auto figure = [&](std::uint64_t device::cuda::Usage::* which) {
      return code.usage ? fmt::to_string(*code.usage.*which) : "?";
    };
    using device::cuda::Usage;
    put(stdout,
        usage_line(
            {figure(&Usage::registers), figure(&Usage::spill_stores), figure(&Usage::stack_bytes),
             figure(&Usage::shared_bytes), fmt::to_string(launch.program.pool_bytes), code.compiler,
             configuration.launches.size() > 1 ? launch.program.entry + " " + params : params}));
  }
  return true;
}

void require_compilable(const suites::kernel::Spec& spec) {
  for (const suites::kernel::Step* step : spec.all_steps()) {
    const device::Language language = step->source->language;
    if (language == device::Language::opencl || language == device::Language::cubin)
      step->place.refuse(
          fmt::format("{} is {}, and `compile` takes CUDA or PTX", step->source->path.string(),
                      language == device::Language::opencl ? "OpenCL" : "compiled already"));
  }
}

}  // namespace

ExitStatus compile_spec_command(const Arguments& arguments,
                                const std::vector<DeviceInfo>& devices) {
  if (arguments.patterns.size() > 1 || arguments.full)
    throw InvalidArgument("a spec is compiled alone, and without --full");
  const auto spec = read_spec(arguments.patterns[0], suites::kernel::Python::leave);
  require_compilable(spec);
  const run::Space space(spec, arguments.settings);
  suites::kernel::Configurer configurer(spec);
  const std::size_t at_once = std::size_t{4} * system::thread_count();
  std::set<std::string> warnings;
  bool all_compile = true;
  for (const DeviceInfo& device : devices) {
    put(stdout, fmt::format("{}, with sizes in bytes\n", device.id) +
                    usage_line({"registers", "spills", "stack", "shared", "dynamic", "compiler",
                                "configuration"}));
    for (std::span points(space.points()); !points.empty();
         points = points.subspan(std::min(at_once, points.size()))) {
      std::vector<Configuration> batch;
      for (const run::Space::Point point : points.first(std::min(at_once, points.size())))
        batch.push_back(configurer.configure(space.row_at(point, device).params));
      const CompiledByIdentity all = compile_all(batch, device);
      for (const Configuration& configuration : batch)
        all_compile &= show_usage(configuration, all, warnings);
    }
  }
  for (const std::string& warning : warnings) put(stdout, report::wrapped("", warning));
  return all_compile ? all_well : failed;
}

}  // namespace kerngauge::cli
