// The kernels that rows will launch, for those who compile them ahead.
#pragma once

#include <span>

#include "suites/benchmark.hpp"

namespace kerngauge::run {

/// Each once. A row that the device does not support has none.
std::vector<device::Program> programs_of(const suites::Catalog& catalog, const DeviceInfo& device,
                                         std::span<const results::Row> rows);

}  // namespace kerngauge::run
