// What a user's CUDA kernel takes: sizes from its PTX, and kinds from its C++ type.
#pragma once

#include "device/own_kernel.hpp"

namespace kerngauge::device::cuda {

/// A parameter of which only the size is known, and perhaps whether it is a float.
Parameter parameter_of_size(unsigned bytes, std::optional<bool> is_float = std::nullopt);

/// Adds what the C++ types tell. `signature` is the symbol of the kernel's instance of
/// signature.cl, or else the kernel's own symbol.
void describe_by_types(const std::string& signature, std::vector<Parameter>& parameters);

}  // namespace kerngauge::device::cuda
