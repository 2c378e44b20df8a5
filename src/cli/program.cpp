// The grammar of the command line.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <kerngauge/error.hpp>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "cli/screen.hpp"
#include "run/worker.hpp"
#include "system/quantities.hpp"
#include "system/sizes.hpp"

namespace kerngauge::cli {
namespace {

/// An option that takes one word each time that it appears, and so leaves the patterns alone.
CLI::Option* add_list(CLI::App& command, const char* name, std::vector<std::string>& values,
                      const char* help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
}

/// An option whose one word `store` reads.
CLI::Option* add_value(CLI::App& command, const char* name, const char* type,
                       const std::string& help,
                       const std::function<void(const std::string&)>& store) {
  return command.add_option_function<std::string>(name, store, help)->type_name(type);
}

void add_patterns(CLI::App& command, Arguments& arguments) {
  command.add_option("PATTERN", arguments.patterns, "A suite, a benchmark or a glob; default: all")
      ->type_name("");
}

void add_devices(CLI::App& command, Arguments& arguments) {
  add_list(command, "-d,--device", arguments.devices,
           "cuda:0, opencl:0, cpu, a comma list or all; default: the best GPU, else cpu")
      ->delimiter(',')
      ->type_name("ID");
}

void add_sweep(CLI::App& command, Arguments& arguments) {
  add_list(command, "--set", arguments.settings,
           "Values for an axis, such as bytes=4096,64MiB,2^30; repeatable")
      ->type_name("AXIS=V1,V2");
  command.add_flag("--full", arguments.full, "The wide sweeps, one axis varied at a time");
}

std::uint64_t parse_under(const char* option, const std::string& text, unsigned bits) {
  std::uint64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error == std::errc() && end == last && number >> bits == 0) return number;
  throw InvalidArgument(
      fmt::format("{} takes a whole number under 2^{}, not '{}'", option, bits, text));
}

void add_sampling(CLI::App& command, Arguments& arguments) {
  measure::Options& options = arguments.options;
  add_value(command, "--min-time", "TIME", "Sample each row for at least this long; default: 200ms",
            [&](const std::string& text) {
              options.min_time = system::parse_duration(text);
              arguments.has_min_time = true;
            });
  add_value(command, "--timeout", "TIME", "Give a row up after this long; default: 30s",
            [&](const std::string& text) { options.timeout = system::parse_duration(text); });
  // Readers of JSON hold numbers as doubles.
  add_value(command, "--seed", "N", "Seed of the keys and the data; default: 1",
            [&](const std::string& text) { options.seed = parse_under("--seed", text, 53); });
}

void add_measuring(CLI::App& command, Arguments& arguments) {
  add_sampling(command, arguments);
  measure::Options& options = arguments.options;
  command.add_flag("--profile", options.profile,
                   "One launch a row and no timing gate, for a profiler");
  command.add_flag("--energy", options.energy, "Measure power and energy as well")
      ->excludes("--profile");
}

void add_output(CLI::App& command, const char* name, std::optional<std::string>& file,
                const std::string& format) {
  add_value(command, name, "FILE", "Write " + format + "; - is standard output",
            [&](const std::string& path) { file = path; });
}

void add_outputs(CLI::App& command, Arguments& arguments, bool of_results = true) {
  add_output(command, "--json", arguments.json, "JSON");
  if (of_results) add_output(command, "--csv", arguments.csv, "CSV");
  add_output(command, "--md", arguments.markdown, "Markdown");
  add_output(command, "--html", arguments.html, "a page that works offline");
  if (of_results) add_output(command, "--gbench", arguments.gbench, "Google Benchmark's JSON");
}

void add_traces(CLI::App& command, Arguments& arguments) {
  add_value(command, "--traces", "DIR",
            "Write each row's power, temperature and clock as CSV; implies --energy",
            [&](const std::string& folder) {
              arguments.traces = folder;
              arguments.options.energy = true;
            })
      ->excludes("--profile");
}

CLI::App& add_run(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("run", "Measure and check benchmarks");
  add_patterns(command, arguments);
  add_devices(command, arguments);
  add_sweep(command, arguments);
  add_measuring(command, arguments);
  command.get_option("--min-time")
      ->description(
          "Sample each row for at least this long; default: 200ms, or 20ms at a GPU's full clock");
  command.callback([&] { arguments.options.may_end_early = !arguments.has_min_time; });
  add_outputs(command, arguments);
  return command;
}

CLI::App& add_check(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("check", "Give each device a verdict on its health");
  add_devices(command, arguments);
  command.get_option("--device")
      ->description("cuda:0, opencl:0, cpu, a comma list or all; default: every GPU, else cpu");
  add_value(command, "--for", "TIME", "Soak the devices for this long; default: 25s",
            [&](const std::string& text) { arguments.soak.time = system::parse_duration(text); });
  add_value(
      command, "--memory", "SIZE",
      "Soak this much of each device's memory; default: most of what is free",
      [&](const std::string& text) {
        arguments.soak.bytes = system::parse_size(text);
        if (arguments.soak.bytes == 0U || arguments.soak.bytes > 16 * TiB)
          throw InvalidArgument(fmt::format("--memory takes 1 byte to 16TiB, not '{}'", text));
      });
  add_value(command, "--against", "GOOD.json",
            "Hold rates against those of a known-good run, and not against limits",
            [&](const std::string& file) { arguments.inputs = {file}; });
  add_value(command, "--expect-gpus", "N", "Fail a machine that has fewer GPUs than this",
            [&](const std::string& text) {
              arguments.expected_gpus =
                  static_cast<unsigned>(parse_under("--expect-gpus", text, 16));
            });
  command.add_flag("--brief", arguments.brief,
                   "Print only one line, for a scheduler's health check");
  add_sampling(command, arguments);
  add_outputs(command, arguments);
  add_output(command, "--prometheus", arguments.prometheus, "metrics for Prometheus");
  return command;
}

CLI::App& add_report(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("report", "Print or convert saved results");
  command.add_option("RESULTS", arguments.inputs, "One file or several; - is standard input")
      ->type_name("")
      ->required();
  add_outputs(command, arguments);
  add_output(command, "--prometheus", arguments.prometheus, "metrics for Prometheus");
  return command;
}

CLI::App& add_compare(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(
      "compare", "Tell what has changed between two runs, and fail on a regression");
  for (const auto& [name, help] :
       {std::pair("OLD", "The old run's results"), {"NEW", "The results to judge"}})
    add_value(command, name, "", help, [&](const std::string& file) {
      arguments.inputs.push_back(file);
    })->required();
  add_value(command, "--threshold", "PERCENT", "A row may be this much worse; default: 5%",
            [&](const std::string& text) { arguments.threshold = system::parse_percentage(text); });
  command.add_flag("--strict", arguments.strict, "Fail also if anything was not compared");
  command.add_flag("--best", arguments.best,
                   "Compare only the best configuration of each job in two sweeps");
  add_outputs(command, arguments, false);
  return command;
}

CLI::App& add_kernel(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("kernel", "Measure, check and tune your own kernel");
  Tuning& tuning = arguments.tuning;
  command.add_option("SPEC", tuning.spec, "The kernel's description in TOML, or a Python file")
      ->type_name("");
  CLI::Option* init = command
                          .add_option("--init", tuning.init,
                                      "Print a first spec for this source, or write it to SPEC")
                          ->type_name("SOURCE");
  command
      .add_option("--kernel", tuning.kernel, "The kernel that --init describes; default: the first")
      ->type_name("NAME")
      ->needs(init);
  command
      .add_option("--reference", tuning.reference,
                  "The problem that a Python file solves, in KernelBench's form")
      ->type_name("FILE");
  add_devices(command, arguments);
  command.get_option("--device")
      ->description("cuda:0, opencl:0, a comma list or all; default: the best that can run it");
  add_list(command, "--set", arguments.settings,
           "Values for an axis, in place of the spec's; repeatable")
      ->type_name("AXIS=V1,V2");
  command
      .add_option("--budget", tuning.budget,
                  "Search for this long, or through this many configurations")
      ->type_name("TIME|N");
  command.add_option("--objective", tuning.objective, "What the best has least of; default: time")
      ->transform(CLI::IsMember({"time", "energy"}, CLI::ignore_case))
      ->type_name("");
  command.add_option("--resume", tuning.resume, "Go on with the sweep that these results are of")
      ->type_name("FILE");
  command.add_flag("--unchecked", arguments.options.unchecked,
                   "Measure even what nothing checks, or what a check could not fail");
  add_measuring(command, arguments);
  add_outputs(command, arguments);
  add_traces(command, arguments);
  return command;
}

/// False if it was a call for help or the version, which has then been answered.
bool parse(CLI::App& app, int argc, char** argv, bool speaks) {
  app.set_version_flag("--version", "kerngauge " KERNGAUGE_VERSION);
  app.require_subcommand(0, 1);
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    if (speaks) app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(fmt::format("{}; see --help", error.what()));
  }
}

int dispatch(int argc, char** argv, const suites::Catalog& catalog, Ranks& ranks) {
  Arguments arguments{.typed = {argv + 1, argv + argc}};
  CLI::App app("Checks or measures a device for each MPI rank, and gathers the results.",
               "kerngauge-mpi");
  CLI::App& check = add_check(app, arguments);
  CLI::App& run = add_run(app, arguments);
  for (CLI::App* command : {&check, &run}) {
    command->get_option("--device")
        ->description(
            "A comma list, or all, which a machine's ranks take in turn; default: its GPUs, else "
            "cpu");
  }
  if (!parse(app, argc, argv, ranks.rank() == 0)) return all_well;
  if (!check && !run) throw InvalidArgument("give a command, check or run; see --help");
  return fleet_command(catalog, arguments, check.parsed(), ranks);
}

int dispatch(int argc, char** argv, const suites::Catalog& catalog) {
  Arguments arguments{.typed = {argv + 1, argv + argc}};
  CLI::App app("Measures compute kernels, and prints no figure that it has not checked.",
               "kerngauge");

  const auto* devices = app.add_subcommand("devices", "Show the devices, and what is missing");

  auto* list = app.add_subcommand("list", "Show the benchmarks, with their axes and defaults");
  add_patterns(*list, arguments);
  add_devices(*list, arguments);

  CLI::App& run = add_run(app, arguments);
  add_traces(run, arguments);
  const CLI::App& kernel = add_kernel(app, arguments);
  const CLI::App& check = add_check(app, arguments);
  const CLI::App& report = add_report(app, arguments);
  const CLI::App& compare = add_compare(app, arguments);

  auto* compile = app.add_subcommand(
      "compile", "Build the CUDA kernels, or a spec's, into the cache; needs no GPU");
  add_patterns(*compile, arguments);
  compile->get_option("PATTERN")->description(
      "A suite, a benchmark or a glob, or one SPEC.toml; default: all");
  add_list(*compile, "--arch", arguments.architectures, "Such as sm_90, or a comma list")
      ->delimiter(',')
      ->type_name("ARCH")
      ->required();
  add_sweep(*compile, arguments);

  int parent = 0;
  auto* worker = app.add_subcommand("worker")->group("");
  worker->add_option("--parent", parent)->required();
  std::string fingerprint;
  worker->add_option("--spec", arguments.tuning.spec);
  worker->add_option("--fingerprint", fingerprint);
  worker->add_flag("--unchecked", arguments.options.unchecked);
  worker->add_flag("--may-end-early", arguments.options.may_end_early);
  add_measuring(*worker, arguments);

  if (!parse(app, argc, argv, true)) return all_well;
  if (*devices) return devices_command();
  if (*list) return list_command(catalog, arguments);
  if (run) return run_command(catalog, arguments);
  if (check) return check_command(catalog, arguments);
  if (report) return report_command(arguments);
  if (compare) return compare_command(arguments);
  if (kernel) {
    if (arguments.tuning.init) return init_command(arguments.tuning);
    if (kernel.count("SPEC") == 0) throw InvalidArgument("SPEC is required; see --help");
    return kernel_command(arguments);
  }
  if (*compile) return compile_command(catalog, arguments);
  if (*worker) {
    run::serve(fingerprint.empty() ? catalog : own_catalog(arguments.tuning.spec, fingerprint),
               arguments.options, parent);
    return all_well;
  }
  fmt::print(stderr, "{}", app.help());
  return wrong_call;
}

}  // namespace

int program(int argc, char** argv, const suites::Catalog& catalog, Ranks* ranks) {
  let_failed_writes_show();
  try {
    const int status =
        ranks != nullptr ? dispatch(argc, argv, catalog, *ranks) : dispatch(argc, argv, catalog);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    throw Error("cannot write to standard output");
  } catch (const InvalidArgument& error) {
    // Every rank has the same one.
    if (ranks == nullptr || ranks->rank() == 0) complain(error.what());
    return wrong_call;
  } catch (const std::exception& error) {
    complain(error.what());
    if (ranks != nullptr) ranks->abort();
    return failed;
  }
}

}  // namespace kerngauge::cli
