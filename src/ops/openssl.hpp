// OpenSSL's ciphers and hashes, on the calling thread, by the fastest calls that it has for each.
#pragma once

#include <functional>
#include <kerngauge/aes.hpp>
#include <kerngauge/hash.hpp>
#include <string>

#include "ops/cipher_kind.hpp"

namespace kerngauge::ops::openssl {

/// As in "OpenSSL 3.0.17".
std::string version();

/// The key is expanded once. Any number of threads may run it together.
class KeyedCipher {
 public:
  KeyedCipher(Family family, ConstByteSpan key);

  /// `counter` is read in counter mode only.
  void run(Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) const {
    run_(mode, counter, in, out);
  }

 private:
  std::function<void(Mode, const Counter&, ConstByteSpan, ByteSpan)> run_;
};

/// Writes the first `digest.size()` bytes.
void hash(HashAlgorithm algorithm, ConstByteSpan message, ByteSpan digest);

}  // namespace kerngauge::ops::openssl
