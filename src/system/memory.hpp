// How much of the host's memory is to be had.
#pragma once

#include <cstdint>

namespace kerngauge::system {

/// What Linux can give without swapping, within this container's limit. In bytes.
std::uint64_t available_memory();

}  // namespace kerngauge::system
