// The hashes on `cpu`: OpenSSL, with the messages split across threads.
#pragma once

#include "ops/hash/hash.hpp"

namespace kerngauge::ops {

std::shared_ptr<const Hash> make_native_hash(const Device& device, const HashKind& kind);

}  // namespace kerngauge::ops
