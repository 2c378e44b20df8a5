#include "session.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "device/foreign.hpp"

namespace kerngauge::python {
namespace {

using measure::Callee;
using measure::Layout;
using measure::Store;

Layout layout_in(nb::handle array) {
  return {measure::element_named(nb::cast<std::string>(array.attr("type"))),
          nb::cast<std::vector<std::uint64_t>>(array.attr("shape")),
          nb::cast<std::vector<std::int64_t>>(array.attr("strides"))};
}

std::shared_ptr<const void> kept_alive(nb::object owner) {
  return {owner.release().ptr(), [](PyObject* object) {
            const nb::gil_scoped_acquire gil;
            Py_DECREF(object);
          }};
}

}  // namespace

Session::Session(nb::handle session, Device device)
    : session_(session),
      device_(std::move(device)),
      traits_{.has_exact = nb::cast<bool>(session.attr("has_exact")),
              .has_reference = nb::cast<bool>(session.attr("has_reference")),
              .is_own_reference = nb::cast<bool>(session.attr("is_own_reference")),
              .needs_varying = nb::cast<bool>(session.attr("needs_varying"))} {
  for (const nb::handle argument : session.attr("arguments")) {
    traits_.arguments.push_back({.name = nb::cast<std::string>(argument.attr("name")),
                                 .layout = layout_in(argument.attr("layout")),
                                 .is_written = nb::cast<bool>(argument.attr("is_written")),
                                 .is_fixed = nb::cast<bool>(argument.attr("is_fixed"))});
  }
}

Store Session::span_of(nb::handle array, const Layout& layout) const {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(
      nb::cast<std::uintptr_t>(array.attr("address")) - layout.origin() * layout.type.bytes);
  const std::size_t bytes = layout.span() * layout.type.bytes;
  if (bytes == 0) return {layout.type, Buffer(device_, 0)};
  if (nb::cast<std::string>(array.attr("place")) == device_.info().id)
    return {layout.type,
            device::foreign_buffer(device_, first, bytes, kept_alive(array.attr("owner")))};
  measure::Values on_host(layout.type, layout.span());
  std::memcpy(on_host.bytes.data(), first, bytes);
  return Store(std::move(on_host));
}

/// The bytes of a span, for DLPack. They stay valid for as long as the user's code holds them.
nb::object Session::lent(const Store& span) const {
  const Buffer& buffer = *span.on_device();
  const nb::capsule owner(new Buffer(buffer),
                          [](void* held) noexcept { delete static_cast<Buffer*>(held); });
  const bool on_gpu = device_.info().api == Api::cuda;
  return nb::cast(nb::ndarray<nb::array_api, std::uint8_t>(
      device::reveal(buffer), {buffer.size()}, owner, {}, nb::dtype<std::uint8_t>(),
      on_gpu ? nb::device::cuda::value : nb::device::cpu::value,
      on_gpu ? device::ordinal_of(device_.info()) : 0));
}

std::vector<std::optional<Store>> Session::inputs(unsigned set) {
  const nb::gil_scoped_acquire gil;
  std::vector<std::optional<Store>> spans;
  for (const nb::handle array : session_.attr("inputs")(set))
    spans.emplace_back(span_of(array, traits_.arguments.at(spans.size()).layout));
  return spans;
}

void Session::forget() {
  const nb::gil_scoped_acquire gil;
  outcome_.reset();
  returned_.reset();
  arguments_.reset();
  session_.attr("forget")();
}

void Session::release_cached_memory() {
  const nb::gil_scoped_acquire gil;
  session_.attr("release_cached_memory")();
}

void Session::ready(Callee callee, unsigned set, std::span<const Store> spans) {
  const nb::gil_scoped_acquire gil;
  forget();
  callee_ = callee;
  nb::list memory;
  for (const Store& span : spans) memory.append(lent(span));
  const nb::object call = session_.attr("ready")(static_cast<int>(callee), set, memory);
  function_ = call[0];
  arguments_ = call[1];
}

void Session::pass_on_error() const {
  nb::python_error error;
  if (error.matches(PyExc_Exception)) {
    const nb::str text(session_.attr("blame")(error.value()));
    if (callee_ == Callee::exact) throw measure::NoExactAnswer(text.c_str());
  }
  throw std::move(error);
}

Seconds Session::call() {
  const nb::gil_scoped_acquire gil;
  outcome_.reset();
  returned_.reset();
  const Stopwatch watch;
  returned_ = nb::steal(PyObject_CallObject(function_.ptr(), arguments_.ptr()));
  const Seconds time = watch.elapsed();
  if (!returned_) pass_on_error();
  // Letting go of the GIL first would give a thread of the function's own the time to finish.
  if (device_.info().api == Api::cpu && traits_.has_reference) outcome_ = found();
  return time;
}

measure::Outcome Session::found() const {
  const nb::object outputs = session_.attr("outputs")(returned_);
  if (nb::isinstance<nb::str>(outputs)) return {.refusal = nb::cast<std::string>(outputs)};
  measure::Outcome outcome;
  for (const nb::handle output : outputs) {
    const nb::object array = output.attr("array");
    Layout layout = layout_in(array.attr("layout"));
    Store span = span_of(array, layout);
    outcome.outputs.push_back({nb::cast<std::string>(output.attr("name")), std::move(layout),
                               std::move(span),
                               nb::cast<std::optional<std::size_t>>(output.attr("argument"))});
  }
  return outcome;
}

measure::Outcome Session::outcome() {
  if (outcome_) return *outcome_;
  const nb::gil_scoped_acquire gil;
  return found();
}

}  // namespace kerngauge::python
