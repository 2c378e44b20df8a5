// Another library's array, through DLPack. What differs by library is in kerngauge/_arrays.py.
#pragma once

#include <nanobind/ndarray.h>

#include <kerngauge/stream.hpp>
#include <optional>

#include "bindings.hpp"

namespace kerngauge::python {

enum class Access : std::uint8_t { read, write };

/// The module kerngauge._arrays.
nb::handle array_libraries();

inline bool speaks_dlpack(nb::handle object) { return nb::hasattr(object, "__dlpack__"); }

/// Its items lie in C order with no gaps; one that is only read is copied to make that so.
struct Tensor {
  /// Nothing if DLPack has no name for its type. Throws InvalidArgument, which names `what`, if it
  /// is on a GPU other than `device`, or cannot be had in that order.
  static std::optional<Tensor> of(nb::handle object, const Device& device, Access access,
                                  const char* what);

  [[nodiscard]] ByteSpan host_bytes() const;
  /// It keeps the array alive.
  [[nodiscard]] Buffer buffer(const Device& device) const;

  nb::ndarray<nb::ro> array;
  bool on_gpu = false;
  /// Where its library works now. Without one, it is ready for our default stream.
  std::optional<Stream> stream;
};

}  // namespace kerngauge::python
