// The ciphers on `cpu`: OpenSSL, with the data split across threads.
#pragma once

#include "ops/cipher.hpp"

namespace kerngauge::ops {

std::shared_ptr<const Cipher> make_native_cipher(const Device& device, Family family,
                                                 ConstByteSpan key);

}  // namespace kerngauge::ops
