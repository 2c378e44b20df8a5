// What a kernel takes, as its PTX declares it.
#pragma once

#include <string_view>

#include "device/own_kernel.hpp"

namespace kerngauge::device::cuda {

/// The entry's name and its list of parameters, as in "f(.param .u64 f_param_0)", on one line.
std::string declaration_in(std::string_view ptx, const std::string& entry);

std::vector<Parameter> parameters_in(const std::string& declaration);

}  // namespace kerngauge::device::cuda
