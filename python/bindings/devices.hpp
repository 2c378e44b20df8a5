// The argument `device=`.
#pragma once

#include <kerngauge/device.hpp>

#include "bindings.hpp"

namespace kerngauge::python {

/// None is the best. Anything else is read as its text, so a DeviceInfo or a torch.device serves.
Device device_named(nb::handle name);

}  // namespace kerngauge::python
