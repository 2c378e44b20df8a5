// The fields of a struct as the source declares them. Compilers report only its size.
#pragma once

#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

// Both give nothing unless the text leaves no doubt, and leads to the `bytes` that the compiler
// reports.

/// `place` counts only the parameters that take one of the step's arguments.
std::optional<Struct> layout_of_parameter(const Step& step, std::size_t place, std::uint64_t bytes);
std::optional<Struct> layout_of_constant(const Step& step, const std::string& name,
                                         std::uint64_t bytes);

}  // namespace kerngauge::suites::kernel
