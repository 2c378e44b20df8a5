// Which host memory belongs to a PinnedBuffer, so that a span of it needs no staging.
#pragma once

#include <kerngauge/buffer.hpp>

namespace kerngauge::device {

/// The same memory, on record until its last owner goes.
std::shared_ptr<std::uint8_t> recorded_as_pinned(const Device& device,
                                                 std::shared_ptr<std::uint8_t> data,
                                                 std::size_t size);

bool is_pinned(const Device& device, ConstByteSpan bytes);

}  // namespace kerngauge::device
