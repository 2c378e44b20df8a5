// What kerngauge/_bench needs of the judge and the reports. Results pass as their JSON.
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <kerngauge/bench.hpp>
#include <system_error>

#include "device/cuda/cuda.hpp"
#include "devices.hpp"
#include "gil.hpp"
#include "measure/calls/measure_call.hpp"
#include "report/summary.hpp"
#include "results/json.hpp"
#include "results/reading.hpp"
#include "session.hpp"
#include "system/quantities.hpp"

namespace kerngauge::python {
namespace {

/// `choices` is a `Choices` of kerngauge/_bench/choices.py.
measure::CallRequest request_in(nb::handle choices) {
  using Number = std::optional<double>;
  const auto flag = [&](const char* name) { return nb::cast<bool>(choices.attr(name)); };
  const auto number = [&](const char* name) { return nb::cast<Number>(choices.attr(name)); };
  const auto work = nb::cast<std::vector<Number>>(choices.attr("work"));
  measure::CallRequest request{.options = {.min_time = Seconds(*number("min_time")),
                                           .timeout = Seconds(*number("timeout")),
                                           .seed = nb::cast<std::uint64_t>(choices.attr("seed")),
                                           .profile = flag("profile"),
                                           .energy = flag("energy"),
                                           .unchecked = flag("unchecked"),
                                           .host_clock = flag("host_clock")},
                               .amounts = {work.at(0), work.at(1), work.at(2)},
                               .progress = nb::cast<measure::Progress>(choices.attr("progress"))};
  if (const Number give_up = number("give_up")) request.options.give_up = Seconds(*give_up);
  if (const auto bounds = nb::cast<std::optional<std::vector<double>>>(choices.attr("bounds")))
    request.tolerance = {{bounds->at(0), bounds->at(1), bounds->at(2)}};
  return request;
}

std::string bench_session(nb::handle session, std::string_view row, nb::handle choices) {
  measure::CallRequest request = request_in(choices);
  request.row = results::row_from_json(row);
  request.may_trace = nb::cast<bool>(session.attr("may_trace"));
  const Device device = device_named(session.attr("place"));
  const auto handle = nb::cast<std::optional<std::uintptr_t>>(session.attr("stream"));
  const Stream stream =
      handle ? device::cuda::foreign_stream(device, *handle) : Stream::default_of(device);
  Session callable(session, device);
  const ReleasedGil released;  // The function may fork, or wait for a thread that does.
  return to_json(measure_call(callable, stream, request));
}

void save_documents(const std::vector<std::string>& documents, const nb::bytes& file) {
  std::vector<BenchResult> all;
  for (const std::string& document : documents) all.push_back({.json = document});
  try {
    save(all, file.c_str());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), error.code().message(),
                                                  nb::module_::import_("os").attr("fsdecode")(file))
                                       .ptr());
    throw nb::python_error();
  }
}

}  // namespace

void bind_bench(nb::module_& module) {
  module.def("_bench", bench_session);
  module.def("_save", save_documents);
  module.def("_summary", [](std::string_view document) {
    return report::summary_of(results::document_from_json(document));
  });
  module.def("_seconds",
             [](std::string_view text) { return system::parse_duration(text).count(); });
}

}  // namespace kerngauge::python
