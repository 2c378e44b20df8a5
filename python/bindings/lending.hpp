// A field's array in other libraries, through DLPack.
#pragma once

#include "held_array.hpp"

namespace kerngauge::python {

nb::tuple dlpack_device(const Array& array);

/// The capsule keeps `self`, which is an Array, alive.
nb::object dlpack(nb::object self, nb::handle stream, nb::handle max_version, nb::handle dl_device,
                  nb::handle copy);

}  // namespace kerngauge::python
