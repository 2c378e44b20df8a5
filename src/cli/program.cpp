// The grammar of the command line.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <kerngauge/error.hpp>

#include "cli/commands.hpp"
#include "run/quantities.hpp"
#include "run/worker.hpp"

namespace kerngauge::cli {
namespace {

/// An option that takes one word each time that it appears, and so leaves the patterns alone.
CLI::Option* add_list(CLI::App& command, const char* name, std::vector<std::string>& values,
                      const char* help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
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

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, seed);
  // Readers of JSON hold numbers as doubles.
  if (error == std::errc() && end == last && seed < std::uint64_t{1} << 53) return seed;
  throw InvalidArgument(fmt::format("--seed takes a whole number under 2^53, not '{}'", text));
}

void add_measuring(CLI::App& command, measure::Options& options) {
  const auto add = [&](const char* name, const char* type, const char* help, auto store) {
    command.add_option_function<std::string>(name, store, help)->type_name(type);
  };
  add("--min-time", "TIME", "Sample each row for at least this long; default: 200ms",
      [&](const std::string& text) { options.min_time = run::parse_duration(text); });
  add("--timeout", "TIME", "Give a row up after this long; default: 30s",
      [&](const std::string& text) { options.timeout = run::parse_duration(text); });
  add("--seed", "N", "Seed of the keys and the data; default: 1",
      [&](const std::string& text) { options.seed = parse_seed(text); });
  command.add_flag("--profile", options.profile, "One launch a row and no gate, for a profiler");
  command.add_flag("--energy", options.energy, "Measure power and energy as well")
      ->excludes("--profile");
}

void add_output(CLI::App& command, const char* name, std::optional<std::string>& file,
                const std::string& format) {
  command
      .add_option_function<std::string>(
          name, [&](const std::string& path) { file = path; },
          "Write " + format + "; - is standard output")
      ->type_name("FILE");
}

void add_outputs(CLI::App& command, Arguments& arguments) {
  add_output(command, "--json", arguments.json, "JSON");
  add_output(command, "--csv", arguments.csv, "CSV");
  add_output(command, "--md", arguments.markdown, "Markdown");
  command
      .add_option_function<std::string>(
          "--traces",
          [&](const std::string& folder) {
            arguments.traces = folder;
            arguments.options.energy = true;
          },
          "Write each row's power, temperature and clock as CSV; implies --energy")
      ->type_name("DIR")
      ->excludes("--profile");
}

CLI::App& add_kernel(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("kernel", "Measure, check and tune your own kernel");
  Tuning& tuning = arguments.tuning;
  command.add_option("SPEC", tuning.spec, "The kernel's description, a TOML file")
      ->type_name("")
      ->required();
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
  command.add_flag("--unchecked", tuning.unchecked, "Measure even what nothing checks");
  add_measuring(command, arguments.options);
  add_outputs(command, arguments);
  return command;
}

int dispatch(int argc, char** argv, const suites::Catalog& catalog) {
  Arguments arguments{.typed = {argv + 1, argv + argc}};
  CLI::App app("Measures compute kernels, and prints no figure that it has not checked.",
               "kerngauge");
  app.set_version_flag("--version", "kerngauge " KERNGAUGE_VERSION);
  app.require_subcommand(0, 1);

  const auto* devices = app.add_subcommand("devices", "Show the devices, and what is missing");

  auto* list = app.add_subcommand("list", "Show the benchmarks, with their axes and defaults");
  add_patterns(*list, arguments);
  add_devices(*list, arguments);

  auto* run = app.add_subcommand("run", "Measure and check benchmarks");
  add_patterns(*run, arguments);
  add_devices(*run, arguments);
  add_sweep(*run, arguments);
  add_measuring(*run, arguments.options);
  add_outputs(*run, arguments);

  const CLI::App& kernel = add_kernel(app, arguments);

  auto* compile =
      app.add_subcommand("compile", "Build the CUDA kernels into the cache; needs no GPU");
  add_patterns(*compile, arguments);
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
  add_measuring(*worker, arguments.options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(fmt::format("{}; see --help", error.what()));
  }
  if (*devices) return devices_command();
  if (*list) return list_command(catalog, arguments);
  if (*run) return run_command(catalog, arguments);
  if (kernel) {
    arguments.has_min_time = kernel.count("--min-time") != 0;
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

int program(int argc, char** argv, const suites::Catalog& catalog) {
  try {
    const int status = dispatch(argc, argv, catalog);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    throw Error("cannot write to standard output");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kerngauge: %s\n", error.what());
    return dynamic_cast<const InvalidArgument*>(&error) != nullptr ? wrong_call : failed;
  }
}

}  // namespace kerngauge::cli
