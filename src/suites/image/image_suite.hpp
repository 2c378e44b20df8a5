// Reads, copies and a filter through images or textures, beside the same through buffers.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog image_suite();

}  // namespace kerngauge::suites
