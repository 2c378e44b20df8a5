// From Python's ints and other libraries' arrays to a field's elements, and back.
#pragma once

#include "held_array.hpp"

namespace kerngauge::python {

/// Whether memory is copied: as DLPack and NumPy have it, by default only where it must be.
using Copying = std::optional<bool>;

/// An int, many of them, or an array. One on the host is shared only if `copy` is false.
Array array_from(const GF2n& field, nb::handle elements, Copying copy = {});
Array array_from_bytes(const GF2n& field, nb::handle packed);
/// There is at least one part.
Array concatenated(const GF2n& field, const std::vector<Array>& parts, unsigned axis);
Array remainders_of(const GF2n& field, nb::handle polynomials);

/// An array, or an int that stands for one element. Anything else is a TypeError.
class AnyOperand {
 public:
  AnyOperand(const GF2n& field, nb::handle object);

  const Array& operator*() const { return given_ != nullptr ? *given_ : *made_; }

 private:
  const Array* given_ = nullptr;
  std::optional<Array> made_;
};

/// A lone int and not a sequence of them, though NumPy's arrays have __index__ too.
bool is_one_integer(nb::handle object);

/// Another library's array as a list or an int; anything else as it is.
nb::object as_builtin(nb::handle object);

inline bool is_sequence(nb::handle object) {
  return PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()) || PyRange_Check(object.ptr());
}

/// The items of an iterable, or of the equally long rows that it holds.
struct Table {
  explicit Table(nb::handle iterable);

  nb::tuple items;  ///< A tuple, because __index__ could change a list while it is read.
  std::optional<std::size_t> rows;
  std::size_t columns;
};

/// An int for a scalar, a list of them for a vector, and a list of such lists for a matrix.
nb::object integers_in(const Array& array);

}  // namespace kerngauge::python
