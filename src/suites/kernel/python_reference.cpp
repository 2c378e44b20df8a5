#include "suites/kernel/python_reference.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <deque>
#include <nlohmann/json.hpp>

#include "suites/kernel/reference.py.hpp"
#include "system/bytes.hpp"
#include "system/python.hpp"

namespace kerngauge::suites::kernel {
namespace {

using nlohmann::json;

system::Child started_python(const PythonFunction& function) {
  const std::string python = system::python_program();
  // With -c the current folder comes first on the path, where it could hide a standard module.
  const std::string code = fmt::format("import sys; sys.path[:] = filter(None, sys.path)\n{}",
                                       embedded::suites_kernel_reference);
  try {
    return system::spawn(python.c_str(), {python, "-c", code, function.file.string()});
  } catch (const std::system_error& failure) {
    function.place.refuse(
        fmt::format("{}; set KERNGAUGE_PYTHON to a Python that has NumPy", failure.what()));
  }
}

std::string dtype_of(const Element& type, bool is_complex) {
  if (type == measure::boolean) return "?";
  return is_complex ? fmt::format("<c{}", 2 * type.bytes)
                    : fmt::format("<{}{}", type.name[0], type.bytes);
}

/// NumPy has no bf16 and no floats of eight bits, and f32 holds all their values.
std::optional<Values> widened_for_numpy(const Values& values) {
  if (values.type != measure::bf16 && !(values.type.is_float() && values.type.bytes == 1))
    return std::nullopt;
  Values wide(measure::f32, values.size());
  for (std::uint64_t i = 0; i < values.size(); ++i) std::ignore = wide.set(i, values[i]);
  return wide;
}

json json_of_axis(const results::Value& value) {
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return *whole;
  const std::string& word = std::get<std::string>(value);
  if (const std::optional<bool> truth = truth_in(word)) return *truth;
  const std::optional<double> number = number_in(value);
  if (!number || !std::isfinite(*number)) return word;
  const bool is_whole = word.find('.') == std::string::npos && *number == std::floor(*number) &&
                        std::abs(*number) < measure::exact_integers;
  return is_whole ? json(static_cast<std::int64_t>(*number)) : json(*number);
}

/// The header of a request, and the values that follow it.
struct Request {
  void add(const std::string& name, const Values& given, bool is_complex,
           const std::vector<std::uint64_t>& shape) {
    std::optional<Values> wide = widened_for_numpy(given);
    const Values& sent = wide ? kept.emplace_back(std::move(*wide)) : given;
    header["inputs"].push_back(
        {{"name", name}, {"dtype", dtype_of(sent.type, is_complex)}, {"shape", shape}});
    inputs.emplace_back(sent.bytes);
  }

  void add(const Argument& argument, const Instance& instance, const ArraysByName& filled) {
    if (const Array* array = argument.array())
      add(argument.name, *filled.at(argument.name), array->is_complex, instance.shape);
    for (const Scalar& scalar : argument.scalars()) {
      Values& value = kept.emplace_back(scalar.type, 1);
      std::memcpy(value.bytes.data(), &instance.value[scalar.offset], value.bytes.size());
      add(scalar.name, value, false, {});
    }
  }

  json header{{"inputs", json::array()}, {"axes", json::object()}, {"outputs", json::array()}};
  std::vector<ConstByteSpan> inputs;
  std::deque<Values> kept;
};

}  // namespace

PythonReference::Process::~Process() {
  close(socket);
  kill(id, SIGKILL);
  waitpid(id, nullptr, 0);
}

PythonReference::PythonReference(const Spec& spec, Seconds patience)
    : place_(spec.python->place), process_(started_python(*spec.python)) {
  json greeting{
      {"function", spec.python->name}, {"inputs", json::array()}, {"axes", json::array()}};
  for (const Argument& argument : spec.arguments) {
    if (argument.array() != nullptr ? is_given(argument.array()->fill)
                                    : !argument.scalars().empty())
      greeting["inputs"].push_back(argument.name);
  }
  for (const Axis& axis : spec.axes) greeting["axes"].push_back(axis.name);
  send(system::bytes_of(greeting.dump()));
  pollfd answering{.fd = process_.socket, .events = POLLIN};
  if (TEMP_FAILURE_RETRY(
          poll(&answering, 1, static_cast<int>(std::min(1e3 * patience.count(), 1e9)))) == 0)
    place_.refuse(
        fmt::format("the file had not loaded after {:g} s; if it is only slow, raise --timeout",
                    patience.count()));
  const json answer = json::parse(reply());
  parameters_ = answer.at("parameters");
  for (const std::string file : answer.at("files")) files_.emplace_back(file);
}

std::map<std::string, Values> PythonReference::answers(const Configuration& configuration,
                                                       const ArraysByName& filled) {
  const Spec& spec = *configuration.spec;
  Request request;
  std::vector<std::pair<std::string, Element>> outputs;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (parameters_.contains(argument.name))
      request.add(argument, configuration.arguments[i], filled);
    const Array* array = argument.array();
    if (array == nullptr || !array->is_output || is_given(array->expected)) continue;
    outputs.emplace_back(argument.name, array->type.is_float() ? measure::f64 : array->type);
    request.header["outputs"].push_back(
        {{"name", argument.name},
         {"dtype", dtype_of(outputs.back().second, array->is_complex)},
         {"shape", configuration.arguments[i].shape}});
  }
  if (outputs.empty())
    place_.refuse("the reference has nothing to answer; mark an array with output = true");
  for (const auto& [axis, value] : configuration.params) {
    if (parameters_.contains(axis)) request.header["axes"][axis] = json_of_axis(value);
  }
  send(system::bytes_of(request.header.dump(-1, ' ', true, json::error_handler_t::replace)));
  for (const ConstByteSpan input : request.inputs) send(input);
  std::ignore = reply();
  std::map<std::string, Values> all;
  for (const auto& [name, type] : outputs)
    all.try_emplace(name, type, 0).first->second.bytes = receive();
  return all;
}

/// If Python has ended, the next `receive` tells.
void PythonReference::send(ConstByteSpan message) const {
  const std::uint64_t size = message.size();
  for (ConstByteSpan rest : {system::bytes_of(std::span(&size, 1)), message}) {
    for (ssize_t sent = 0; !rest.empty(); rest = rest.subspan(static_cast<std::size_t>(sent))) {
      sent = TEMP_FAILURE_RETRY(::send(process_.socket, rest.data(), rest.size(), MSG_NOSIGNAL));
      if (sent < 0) return;
    }
  }
}

Bytes PythonReference::receive() const {
  const auto fill = [&](ByteSpan rest) {
    for (ssize_t count = 0; !rest.empty(); rest = rest.subspan(static_cast<std::size_t>(count))) {
      count = TEMP_FAILURE_RETRY(read(process_.socket, rest.data(), rest.size()));
      if (count <= 0) place_.refuse("Python ended before the reference had answered");
    }
  };
  std::array<std::uint64_t, 1> size{};
  fill(system::writable_bytes_of(size));
  Bytes message(size[0]);
  fill(message);
  return message;
}

std::string PythonReference::reply() const {
  const Bytes message = receive();
  const json header = json::parse(message);
  if (header.contains("fault")) place_.refuse(header["fault"]);
  return {message.begin(), message.end()};
}

}  // namespace kerngauge::suites::kernel
