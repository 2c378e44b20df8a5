// What a device's sensors say of its health.
#pragma once

#include "results/results.hpp"

namespace kerngauge::report {

std::vector<results::Finding> findings_in(const results::Vitals& vitals);

/// What they read, and what there was no sensor for.
std::string vitals_text(const results::Vitals& vitals);

}  // namespace kerngauge::report
