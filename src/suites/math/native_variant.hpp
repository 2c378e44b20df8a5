// The variants on `cpu`: the C library's functions, and SLEEF's two grades on whole vectors.
#pragma once

#include "suites/math/variant.hpp"

namespace kerngauge::suites::math {

std::vector<std::string> native_variants(const Function& function);
void fit_to_cpu(Variant& variant, const std::string& name, const DeviceInfo& device);

}  // namespace kerngauge::suites::math
