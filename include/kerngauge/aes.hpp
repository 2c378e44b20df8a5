// AES-128, AES-192 and AES-256 in bulk.
#pragma once

#include <array>
#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <kerngauge/ecb.hpp>
#include <kerngauge/stream.hpp>

namespace kerngauge {

/// A whole first counter block. It counts as one big-endian number, and wraps at 2^128.
using Counter = std::array<std::uint8_t, 16>;

/// NOT constant-time on CUDA or OpenCL: it reads tables at places that depend on key and data.
class AES : public EcbCipher {
 public:
  /// The key has 16, 24 or 32 bytes.
  explicit AES(ConstByteSpan key, const Device& device = Device());

  /// Encrypts or decrypts any number of bytes; `iv` is the 16 bytes of a `Counter`. It gives no
  /// integrity, and a counter must never be used twice with one key.
  [[nodiscard]] Bytes ctr(ConstByteSpan in, ConstByteSpan iv) const;
  void ctr(ConstByteSpan in, ConstByteSpan iv, ByteSpan out) const;
  void ctr(const Buffer& in, ConstByteSpan iv, const Buffer& out) const;
  void ctr(const Buffer& in, ConstByteSpan iv, const Buffer& out, const Stream& stream) const;
};

}  // namespace kerngauge
