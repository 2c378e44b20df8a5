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

/// ECB shows which blocks are equal, so by itself it keeps no message secret.
///
/// The input is whole blocks, or empty. The output has the same size, and is either the same memory
/// or apart from it. Calls on host memory return when they are done; calls on buffers are queued on
/// the stream. Several threads may use one object.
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
