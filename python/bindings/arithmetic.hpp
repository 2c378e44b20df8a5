// The operators and other arithmetic of GF2nArray.
#pragma once

#include "held_array.hpp"

namespace kerngauge::python {

void bind_arithmetic(nb::class_<Array>& type);

}  // namespace kerngauge::python
