// OpenSSL's ciphers and hashes, on the calling thread, by the fastest calls that it has for each.
#pragma once

#include <functional>
#include <kerngauge/aes.hpp>
#include <kerngauge/hash.hpp>
#include <string>

#include "ops/cipher_kind.hpp"

struct evp_cipher_ctx_st;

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

/// GCM with a nonce of any length. It changes as it runs, so give each thread a copy.
class KeyedGcm {
 public:
  explicit KeyedGcm(ConstByteSpan key);
  KeyedGcm(const KeyedGcm& other);
  KeyedGcm& operator=(const KeyedGcm&) = delete;
  ~KeyedGcm() = default;

  /// Returns the whole tag.
  [[nodiscard]] Counter seal(ConstByteSpan nonce, ConstByteSpan associated_data, ConstByteSpan in,
                             ByteSpan out);
  /// Returns whether the tag is right.
  [[nodiscard]] bool open(ConstByteSpan nonce, ConstByteSpan associated_data, ConstByteSpan in,
                          ByteSpan out, ConstByteSpan tag);

 private:
  std::shared_ptr<evp_cipher_ctx_st> gcm_;
  std::shared_ptr<const evp_cipher_ctx_st> counting_;
};

/// Compares `a` with the start of `b`, in a time that does not depend on their bytes.
bool differ(ConstByteSpan a, ConstByteSpan b);

/// Takes any algorithm but BLAKE3. Writes the first `digest.size()` bytes.
void hash(HashAlgorithm algorithm, ConstByteSpan message, ByteSpan digest);

}  // namespace kerngauge::ops::openssl
