// array[key], where the key is an int or a slice.
#pragma once

#include "held_array.hpp"

namespace kerngauge::python {

/// Throws TypeError for a scalar.
std::size_t length_of(const Array& array);

/// A copy.
Array item_of(const Array& array, nb::handle key);
void set_item(const Array& array, nb::handle key, nb::handle value);

}  // namespace kerngauge::python
