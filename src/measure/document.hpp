// The head of a document of results: the machine, its devices and the time.
#pragma once

#include <kerngauge/device.hpp>

#include "measure/options.hpp"
#include "results/results.hpp"

namespace kerngauge::measure {

/// The name that rows give for this machine.
std::string host_name();

/// It has no rows yet. `command` is recorded in it.
results::Document begin_document(const std::vector<DeviceInfo>& devices, const Options& options,
                                 std::vector<std::string> command);

}  // namespace kerngauge::measure
