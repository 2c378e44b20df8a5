// What AES and DES have in common: a key on a device, applied block by block.
#pragma once

#include <kerngauge/buffer.hpp>
#include <kerngauge/device.hpp>
#include <kerngauge/stream.hpp>
#include <memory>

namespace kerngauge {

namespace ops {
class Cipher;
}

/// A block cipher in ECB mode. ECB shows which blocks are equal, so by itself it keeps no message
/// secret.
///
/// The input must be a whole number of blocks, which may be zero. The output must have the same
/// size, and must either be the input itself or not overlap it. A call on host memory returns when
/// its work is done. A call on buffers is queued on the given stream, or else on the default
/// stream. Several threads may use one object at once.
class EcbCipher {
 public:
  [[nodiscard]] const Device& device() const;

  [[nodiscard]] Bytes encrypt_ecb(ConstByteSpan in) const;
  void encrypt_ecb(ConstByteSpan in, ByteSpan out) const;
  void encrypt_ecb(const Buffer& in, const Buffer& out) const;
  void encrypt_ecb(const Buffer& in, const Buffer& out, const Stream& stream) const;

  [[nodiscard]] Bytes decrypt_ecb(ConstByteSpan in) const;
  void decrypt_ecb(ConstByteSpan in, ByteSpan out) const;
  void decrypt_ecb(const Buffer& in, const Buffer& out) const;
  void decrypt_ecb(const Buffer& in, const Buffer& out, const Stream& stream) const;

 protected:
  explicit EcbCipher(std::shared_ptr<const ops::Cipher> cipher);
  [[nodiscard]] const ops::Cipher& cipher() const { return *cipher_; }

 private:
  std::shared_ptr<const ops::Cipher> cipher_;
};

}  // namespace kerngauge
