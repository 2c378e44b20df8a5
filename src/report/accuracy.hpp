// A math row's error as people read it.
#pragma once

#include <string>

#include "results/results.hpp"

namespace kerngauge::report {

std::string ulp_text(double ulp);
/// A worst error in up to five characters, as in "0.50", "1234" or "3e-7".
std::string short_error_text(double error);
std::string bits_text(double bits);
/// As in "21.3 correct bits, worst error 1.5 ULP and 2.4e-07 absolute".
std::string errors_text(double bits, double max_ulp, double max_absolute);

/// What the table's columns leave out: the inputs, the worst of them, the bound, special values.
std::string accuracy_text(const results::Accuracy& accuracy);

}  // namespace kerngauge::report
