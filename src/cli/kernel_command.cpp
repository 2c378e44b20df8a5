#include <fmt/format.h>

#include "cli/showing.hpp"
#include "report/cells.hpp"
#include "results/ranking.hpp"
#include "results/reading.hpp"
#include "run/own_file.hpp"
#include "run/tuner.hpp"
#include "suites/kernel/own_benchmark.hpp"
#include "suites/kernel/read_spec.hpp"
#include "system/quantities.hpp"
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
    return {.time = system::parse_duration(plain)};
  if (system::parse_size(plain) == 0)
    throw InvalidArgument("--budget takes a time, or at least 1 configuration");
  return {.configurations = system::parse_size(plain)};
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
    const auto set_up = [](const results::Device& of) {
      return std::tie(of.name, of.host, of.driver, of.compiler, of.uuid, of.compute_units);
    };
    if (now == fresh.devices.end() || set_up(*now) != set_up(device))
      return fmt::format("it was made on another device or set-up: {}",
                         report::device_text(device, true));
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
  // Another tool may have sorted the keys.
  for (results::Row& row : document.results)
    row.params = space.row_at(*space.point_of(row.params), {}).params;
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
  Outputs outputs(arguments);
  if (asked.resume) outputs.spare(*asked.resume, Format::json);

  const run::OwnRequest request{asked.spec, asked.reference, arguments.settings, arguments.devices,
                                options};
  const bool is_python = system::lower_case(asked.spec).ends_with(".py");
  const run::OwnFile own = is_python ? run::own_python(request) : run::own_spec(request);
  for (const std::filesystem::path& input : own.files) outputs.spare(input);
  const run::Space& space = own.space;
  const std::vector<DeviceInfo>& devices = own.devices;
  const std::size_t count = space.points().size();
  if (count > run::most_rows && !budget)
    own.place.refuse(
        fmt::format("that is {} configurations, and a run has up to {} rows; give a --budget",
                    count, run::most_rows));

  results::Document begun = measure::begin_document(devices, options, arguments.typed);
  begun.tuning = {.spec = asked.spec,
                  .fingerprint = own.fingerprint,
                  .objective = asked.objective,
                  .configurations = count,
                  .problem_axes = own.problem_axes};
  if (asked.resume && !own.is_traced)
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
        run::Runner runner(std::move(begun), options, observer, own.worker);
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
