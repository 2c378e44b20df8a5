// What a user's CUDA kernel takes: sizes from its PTX, and kinds from its C++ type.
#pragma once

#include <string_view>

#include "device/own_kernel.hpp"

namespace kerngauge::device::cuda {

/// The entry's name and its list of parameters, as in "f(.param .u64 f_param_0)", and then the
/// mangled `signature` that signature.cl gives, all on one line.
std::string declaration_in(std::string_view ptx, const std::string& entry,
                           const std::string& signature);

std::vector<Parameter> parameters_in(const std::string& declaration);

}  // namespace kerngauge::device::cuda
