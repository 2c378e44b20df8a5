// The program's side of a Python file. The worker's is python/kerngauge/_bench/worker.py.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "device/registry.hpp"
#include "results/json.hpp"
#include "run/own_file.hpp"
#include "system/python.hpp"

namespace kerngauge::run {
namespace {

/// With `-m`, the current folder would come first on the path, and could hide the package.
constexpr const char* worker_code = R"(import sys
sys.path[:] = filter(None, sys.path)
try: from kerngauge._bench.worker import main
except ImportError as error: sys.exit(f"{error}; install kerngauge for {sys.executable}, or set KERNGAUGE_PYTHON")
main())";

WorkerCommand python_worker(const OwnRequest& request) {
  const std::string python = system::python_program();
  WorkerCommand command{python,
                        {python, "-c", worker_code, "--file=" + request.file},
                        measure::timeouts_to_load,
                        false};
  if (request.reference) command.arguments.push_back("--reference=" + *request.reference);
  return command;
}

nlohmann::ordered_json asked(WorkerProcess& worker, const std::string& request,
                             const suites::kernel::Place& place) {
  nlohmann::ordered_json answer;
  try {
    answer = nlohmann::ordered_json::parse(
        worker.answer_to(request, [] { return false; }, [](double /*share*/) {}).value());
  } catch (const Error& failure) {
    place.refuse(failure.what());
  }
  if (answer.contains("fault")) throw InvalidArgument(answer["fault"].get<std::string>());
  return answer;
}

Outline outline_in(const nlohmann::ordered_json& description, const suites::kernel::Place& place) {
  Outline outline{.benchmark = description.at("benchmark"),
                  .data_axes = description.at("problem_axes"),
                  .takes_words = true,
                  .place = place};
  for (const auto& [name, values] : description.at("axes").items()) {
    suites::kernel::Axis& axis = outline.axes.emplace_back(suites::kernel::Axis{name});
    for (const auto& value : values) {
      axis.values.push_back(value.is_string() ? results::Value(value.get<std::string>())
                                              : value.get<std::uint64_t>());
    }
  }
  return outline;
}

}  // namespace

OwnFile own_python(const OwnRequest& request) {
  const suites::kernel::Place place{request.file};
  WorkerCommand command = python_worker(request);
  WorkerProcess worker(request.options, command);
  const auto description = asked(worker, std::string(describe_request), place);
  const std::string fingerprint = description.at("fingerprint");
  command.arguments.push_back("--fingerprint=" + fingerprint);
  OwnFile own{.space = Space(outline_in(description, place), request.settings),
              .place = place,
              .fingerprint = fingerprint,
              .problem_axes = description.at("problem_axes"),
              .worker = command};

  for (const std::string file : description.at("files")) own.files.emplace_back(file);

  // The inputs decide where the file runs, and they may heed the device that they are told.
  const auto place_given = [&](const DeviceInfo& wanted) -> std::string {
    const std::string row = to_json(own.space.row_at(own.space.points().at(0), wanted));
    return asked(worker, std::string(locate_request) + row, place).at("device");
  };
  if (request.devices.empty()) {
    const DeviceInfo& best = device::best_device();
    own.devices =
        select_devices({place_given(best.api == Api::cuda ? best : DeviceInfo{.id = "cpu"})});
    return own;
  }
  own.devices = select_devices(request.devices);
  std::erase_if(own.devices, [](const DeviceInfo& device) { return device.api == Api::opencl; });
  if (own.devices.empty()) place.refuse("a Python file runs on a CUDA device or on cpu");
  for (const DeviceInfo& device : own.devices) {
    if (const std::string found = place_given(device); found != device.id)
      place.refuse(
          fmt::format("its inputs are on {}, and not on {}; give `inputs` a parameter `device`, "
                      "and make them there",
                      found, device.id));
  }
  return own;
}

}  // namespace kerngauge::run
