// A math row's error as people read it.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

std::string ulp_text(double ulp);

/// What the table's columns leave out: the inputs, the worst of them, the bound, special values.
std::string accuracy_text(const results::Accuracy& accuracy);

}  // namespace kerngauge::report
