// The `cipher` suite: the library's ciphers on data in device memory, checked against OpenSSL.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites {

Catalog cipher_suite();

}  // namespace kerngauge::suites
