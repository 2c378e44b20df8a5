// The host's side of des.cl.
#pragma once

#include "ops/cipher.hpp"

namespace kerngauge::ops {

Launch des_launch(const DeviceInfo& device, std::size_t key_bytes, Mode mode, std::uint64_t bytes,
                  const Shape& shape);

std::shared_ptr<const Cipher> make_des_kernel(const Device& device, ConstByteSpan key,
                                              const Shape& shape);

}  // namespace kerngauge::ops
