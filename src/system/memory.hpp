// The host's memory: how much is to be had, and blocks of it for bulk data.
#pragma once

#include <cstdint>
#include <memory>

namespace kerngauge::system {

/// What Linux can give without swapping, within this container's limit. In bytes.
std::uint64_t available_memory();

/// Memory that is not cleared, and starts on a cache line. A large block lies on huge pages where
/// Linux allows, which are far quicker to touch for the first time. Throws OutOfMemory.
std::shared_ptr<std::uint8_t> host_bytes(std::size_t size);

}  // namespace kerngauge::system
