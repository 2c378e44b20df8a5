// How hard a row works each part of the device whose peak a run can measure.
#pragma once

#include "measure/workload.hpp"

namespace kerngauge::measure {

/// What one launch that took `seconds` drew on. Its data counts as coming from device memory or
/// from L3 only if it is far too large for the caches before that level.
std::vector<results::Draw> draws_of(const DeviceInfo& device, const Work& work, double seconds);

}  // namespace kerngauge::measure
