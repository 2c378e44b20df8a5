// The host's side of batch.cl.
#pragma once

#include "device/backend.hpp"
#include "ops/hash/hash.hpp"

namespace kerngauge::ops {

/// Whether a batch repays compiling a kernel for its length: many messages, of two blocks at most.
bool worth_specialising(const Layout& layout);

Launch hash_kernel_launch(const DeviceInfo& device, const HashKind& kind, const Layout& layout,
                          bool specialised, const Shape& shape);

/// Queues one launch. If `specialised`, the messages have one length and both buffers are aligned.
/// `bounds` has those of mixed messages, from the start of its memory, or is empty.
void enqueue_hash(const HashKind& kind, const Layout& layout, bool specialised, const Shape& shape,
                  const Buffer& in, const Buffer& bounds, const Buffer& out, const Stream& stream);

std::shared_ptr<const Hash> make_hash_kernel(const Device& device, const HashKind& kind,
                                             const Shape& shape);

}  // namespace kerngauge::ops
