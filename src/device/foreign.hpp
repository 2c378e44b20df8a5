// Memory that another library in the process owns, or is let into.
#pragma once

#include "device/backend.hpp"

namespace kerngauge::device {

/// The buffer and its slices keep `owner`, and nothing waits for queued work when they let it go.
/// Its offset is its address, so the usual checks of alignment and overlap hold.
Buffer foreign_buffer(const Device& device, const void* data, std::size_t size,
                      const std::shared_ptr<const void>& owner);

/// The address of a buffer on cuda or cpu; OpenCL's have none.
void* reveal(const Buffer& buffer);

}  // namespace kerngauge::device
