#include "tensor.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "device/cuda/cuda.hpp"
#include "device/foreign.hpp"

namespace kerngauge::python {
namespace {

bool is_packed(const nb::ndarray<nb::ro>& array) {
  std::int64_t stride = 1;
  for (std::size_t axis = array.ndim(); array.size() != 0 && axis-- != 0;) {
    if (array.shape(axis) != 1 && array.stride(axis) != stride) return false;
    stride *= static_cast<std::int64_t>(array.shape(axis));
  }
  return true;
}

template <class... Traits>
nb::ndarray<nb::ro> imported(nb::handle exporter) {
  nb::ndarray<Traits...> array;
  nb::try_cast(exporter, array, false);
  return nb::ndarray<nb::ro>(array);
}

}  // namespace

nb::handle array_libraries() {
  // No guard of a C++ static may be held during an import, which lets other threads run.
  static nb::handle module;
  if (!module) module = nb::module_::import_("kerngauge._arrays").release();
  return module;
}

std::optional<Tensor> Tensor::of(nb::handle object, const Device& device, Access access,
                                 const char* what) {
  const DeviceInfo& info = device.info();
  const std::uintptr_t ours =
      info.api == Api::cuda ? device::cuda::handle_of(Stream::default_of(device)) : 0;
  const nb::object lent =
      array_libraries().attr("borrow")(object, what, access == Access::read, info.id.c_str(), ours);
  const nb::object exporter = lent[0];
  const nb::object theirs = lent[2];
  Tensor tensor{access == Access::read ? imported<nb::ro>(exporter) : imported<>(exporter),
                nb::cast<bool>(lent[1])};
  if (!tensor.array.is_valid()) return std::nullopt;
  if (!is_packed(tensor.array))
    throw InvalidArgument(fmt::format("{} must be contiguous, in C order", what));
  if (!theirs.is_none())
    tensor.stream = device::cuda::foreign_stream(device, nb::cast<std::uintptr_t>(theirs));
  return tensor;
}

ByteSpan Tensor::host_bytes() const {
  return {static_cast<std::uint8_t*>(const_cast<void*>(array.data())), array.nbytes()};
}

Buffer Tensor::buffer(const Device& device) const {
  return device::foreign_buffer(device, array.data(), array.nbytes(),
                                std::make_shared<nb::ndarray<nb::ro>>(array));
}

}  // namespace kerngauge::python
