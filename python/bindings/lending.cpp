#include "lending.hpp"

#include <nanobind/ndarray.h>

#include "device/cuda/cuda.hpp"
#include "device/foreign.hpp"

namespace kerngauge::python {
namespace {

/// DLPack's numbers for streams; the first is CU_STREAM_LEGACY too.
constexpr std::intptr_t legacy_stream = 1;
constexpr std::intptr_t no_stream = -1;

std::pair<int, int> place_of(const Array& array) {
  const DeviceInfo& info = array.field().device().info();
  if (info.api == Api::cpu) return {nb::device::cpu::value, 0};
  if (info.api == Api::cuda) return {nb::device::cuda::value, device::ordinal_of(info)};
  throw nb::buffer_error("arrays on OpenCL cannot be shared; numpy.asarray makes a copy");
}

}  // namespace

nb::tuple dlpack_device(const Array& array) {
  const auto [kind, ordinal] = place_of(array);
  return nb::make_tuple(kind, ordinal);
}

nb::object dlpack(nb::object self, nb::handle stream, nb::handle max_version, nb::handle dl_device,
                  nb::handle copy) {
  if (copy.is(Py_True)) self = nb::cast(copy_of(nb::cast<const Array&>(self)));
  auto& array = nb::cast<Array&>(self);
  const auto [kind, ordinal] = place_of(array);
  if (kind == nb::device::cuda::value) {
    const Device& on = array.field().device();
    const auto theirs = stream.is_none() ? legacy_stream : nb::cast<std::intptr_t>(stream);
    if (theirs != no_stream)
      device::cuda::foreign_stream(on, theirs).wait(Stream::default_of(on).record());
    array.sharer = std::max(array.sharer, Sharer::known_library);
  }
  const std::size_t each = array.field().element_bytes();
  std::vector<std::size_t> shape;
  if (!array.is_scalar) shape.push_back(array.elements.size());
  if (each > 8) shape.push_back(each / 8);
  nb::dlpack::dtype type = nb::dtype<std::uint64_t>();
  if (each < 8) type.bits = static_cast<std::uint8_t>(8 * each);
  return nb::cast(nb::ndarray<nb::array_api>(device::reveal(array.elements.buffer()), shape.size(),
                                             shape.data(), self, nullptr, type, kind, ordinal))
      .attr("__dlpack__")("max_version"_a = max_version, "dl_device"_a = dl_device);
}

}  // namespace kerngauge::python
