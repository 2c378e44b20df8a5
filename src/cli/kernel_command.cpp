#include <fmt/format.h>

#include "cli/showing.hpp"
#include "device/registry.hpp"
#include "results/ranking.hpp"
#include "results/reading.hpp"
#include "run/quantities.hpp"
#include "run/tuner.hpp"
#include "suites/kernel/axis_use.hpp"
#include "suites/kernel/own_benchmark.hpp"
#include "system/text.hpp"

namespace kerngauge::cli {
namespace {

using suites::kernel::Spec;

/// Enough to rank them; the finalists get the usual time.
constexpr Seconds brief_time{0.005};

run::Budget budget_in(const std::optional<std::string>& text) {
  if (!text) return {};
  const std::string plain = system::trimmed(*text);
  if (plain.empty() || plain.find_first_not_of("0123456789") != std::string::npos)
    return {.time = run::parse_duration(plain)};
  if (run::parse_size(plain) == 0)
    throw InvalidArgument("--budget takes a time, or at least 1 configuration");
  return {.configurations = run::parse_size(plain)};
}

/// By default CUDA's first, else the largest GPU, else any that can.
std::vector<DeviceInfo> devices_for(const Spec& spec, const std::vector<std::string>& ids) {
  const auto can = [&](const DeviceInfo& device) { return can_run(spec, device); };
  if (ids.empty() && can(device::best_device())) return {device::best_device()};
  const bool any = ids.empty() || std::ranges::any_of(ids, [](const auto& id) {
                     return system::lower_case(id) == "all";
                   });
  std::vector<DeviceInfo> chosen = any ? devices() : run::select_devices(ids);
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

/// Why the rows of `earlier` cannot stand beside those that `fresh` will get.
std::optional<std::string> obstacle(const results::Document& earlier,
                                    const results::Document& fresh, const run::Space& space) {
  if (!earlier.tuning) return "it is not from `kerngauge kernel`";
  if (earlier.tuning->fingerprint != fresh.tuning->fingerprint)
    return "the spec, its source or its data has changed since";
  if (std::ranges::count(earlier.command, "--profile") !=
      std::ranges::count(fresh.command, "--profile"))
    return "only one of the two has --profile";
  if (earlier.seed != fresh.seed) return fmt::format("it was made with --seed {}", earlier.seed);
  if (earlier.tuning->objective != fresh.tuning->objective)
    return "it was made with --objective " + earlier.tuning->objective;
  for (const results::Device& device : earlier.devices) {
    const auto now = std::ranges::find(fresh.devices, device.id, &results::Device::id);
    if (now == fresh.devices.end() || now->name != device.name)
      return fmt::format("it was made on {}, {}", device.id, device.name);
  }
  for (const results::Row& row : earlier.results) {
    if (!space.point_of(row.params) ||
        std::ranges::count(earlier.devices, row.device, &results::Device::id) == 0)
      return "it has configurations that this sweep lacks; give the same --set";
  }
  return std::nullopt;
}

void resume(const std::string& file, const run::Space& space, results::Document& document) {
  results::Document earlier = results::read_results(file);
  if (const auto reason = obstacle(earlier, document, space))
    throw InvalidArgument(fmt::format("cannot resume '{}': {}", file, *reason));
  document.started = std::move(earlier.started);
  document.results = std::move(earlier.results);
  // A longer --timeout, or --unchecked, may be the reason for going on.
  std::erase_if(document.results, [](const results::Row& row) {
    return (row.status == results::Status::error && !row.stage) || (row.check && row.check->flaw);
  });
}

}  // namespace

ExitStatus kernel_command(Arguments arguments) {
  const Tuning& asked = arguments.tuning;
  measure::Options& options = arguments.options;
  options.energy |= asked.objective == "energy";
  if (options.energy && options.profile) throw InvalidArgument("--profile measures no energy");
  check_options(options);
  if (asked.resume && !arguments.json) arguments.json = asked.resume;
  const run::Budget budget = budget_in(asked.budget);
  Outputs outputs(arguments, Outputs::Checkpoints::sparing);

  const Spec spec = suites::kernel::read_spec(asked.spec);
  if (const auto place = spec.unchecked(); place && !options.unchecked)
    place->refuse(
        "nothing checks the output; give it expect, expect_file or a reference kernel, or pass "
        "--unchecked");
  const run::Space space(spec, arguments.settings);
  const std::size_t count = space.points().size();
  if (count > run::most_rows && !budget)
    spec.call.place.refuse(
        fmt::format("that is {} configurations, and a run has up to {} rows; give a --budget",
                    count, run::most_rows));
  const std::vector<DeviceInfo> devices = devices_for(spec, arguments.devices);

  results::Document begun = run::begin_document(devices, options, arguments.typed);
  begun.tuning = {.spec = asked.spec,
                  .fingerprint = spec.fingerprint,
                  .objective = asked.objective,
                  .configurations = count,
                  .problem_axes = problem_axes(spec)};
  if (asked.resume && !spec.source->is_traced)
    throw InvalidArgument(
        "cannot resume: a macro or an option names an include, so a change of it would go unseen");
  if (asked.resume) resume(*asked.resume, space, begun);
  const bool brief = count > 1 && !arguments.has_min_time && !options.profile;
  const run::Sweep sweep{space, budget, brief ? brief_time : options.min_time, options.seed};
  const std::size_t total =
      devices.size() * std::min<std::uint64_t>(count, budget.configurations.value_or(count));

  bool has_scores = false;
  const ExitStatus status = show_run(
      arguments, outputs, total - std::min(total, begun.results.size()),
      [&](const run::Observer& observer) {
        run::Runner runner(std::move(begun), options, observer,
                           {"--spec=" + asked.spec, "--fingerprint=" + spec.fingerprint});
        runner.document.complete = std::ranges::all_of(
            devices, [&](const DeviceInfo& device) { return tune(sweep, device, runner); });
        has_scores = std::ranges::any_of(runner.document.results, [&](const results::Row& row) {
          return score_of(row, *runner.document.tuning).has_value();
        });
        return std::move(runner.document);
      });
  if (status == all_well && !has_scores)
    throw Error("no configuration has an energy to rank it by");
  return status;
}

suites::Catalog own_catalog(const std::string& file, const std::string& fingerprint) {
  try {
    const auto spec = std::make_shared<const Spec>(suites::kernel::read_spec(file));
    if (spec->fingerprint == fingerprint) return {own_benchmark(spec)};
  } catch (const InvalidArgument&) {
    throw Error("the spec or one of its files was broken during the run");
  }
  throw Error("the spec or one of its files was changed during the run");
}

}  // namespace kerngauge::cli
