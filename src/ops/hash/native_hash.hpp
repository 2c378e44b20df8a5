// The hashes on `cpu`: the messages are shared out among threads, and then among lanes.
#pragma once

#include "ops/hash/hash.hpp"

namespace kerngauge::ops {

std::shared_ptr<const Hash> make_native_hash(const Device& device, const HashKind& kind,
                                             const Shape& shape);

}  // namespace kerngauge::ops
