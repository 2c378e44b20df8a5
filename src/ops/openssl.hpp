// OpenSSL's ciphers and hashes, on the calling thread, by the fastest calls that it has for each.
#pragma once

#include <kerngauge/aes.hpp>
#include <kerngauge/hash.hpp>
#include <string>

#include "ops/cipher_kind.hpp"

namespace kerngauge::ops::openssl {

/// As in "OpenSSL 3.0.17".
std::string version();

/// `counter` is read in counter mode only.
void cipher(Family family, ConstByteSpan key, Mode mode, const Counter& counter, ConstByteSpan in,
            ByteSpan out);

/// Writes the first `digest.size()` bytes.
void hash(HashAlgorithm algorithm, ConstByteSpan message, ByteSpan digest);

}  // namespace kerngauge::ops::openssl
