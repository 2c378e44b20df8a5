// The `hash` suite: the library's hashes on data in device memory, checked against OpenSSL.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog hash_suite();

}  // namespace kerngauge::suites
