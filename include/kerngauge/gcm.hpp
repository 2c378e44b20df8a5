// AES-GCM: encryption that detects any change to the ciphertext.
#pragma once

#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <kerngauge/error.hpp>
#include <kerngauge/stream.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace kerngauge {

namespace ops::gcm {
class Cipher;
}

/// A message's tag does not match its key, nonce, associated data and ciphertext.
class InvalidTag : public Error {
 public:
  explicit InvalidTag(std::vector<std::size_t> failed, std::size_t count);

  /// The indices of the messages that failed, in ascending order.
  [[nodiscard]] const std::vector<std::size_t>& failed() const { return *failed_; }

 private:
  std::shared_ptr<const std::vector<std::size_t>> failed_;
};

/// AES-GCM with one key on one device. NEVER use a nonce twice with one key: that reveals both
/// plaintexts, and lets anyone forge messages under the key. It is NOT constant-time on CUDA or
/// OpenCL.
///
/// A sealed message is the ciphertext, which is as long as the plaintext, followed by the tag. An
/// output must either start where its input does, or not overlap it. Nonces and associated data are
/// always in host memory. A call on buffers is queued on the given stream, or else on the default
/// stream, and a decryption then waits for it. Each such call first waits for the default stream,
/// and on any other CUDA stream it also waits for the device at its end. Several threads may use
/// one object at once.
///
/// If a tag is wrong, decryption throws InvalidTag and leaves none of that message's plaintext. A
/// separate output is then zero, and a message that was decrypted in place has its ciphertext back.
/// The other messages of a batch are decrypted. Until the call returns, let nothing read the
/// output. If another error ends a decryption midway, each output whose tag has not been found
/// right is set to zero, even in place.
class AESGCM {
 public:
  /// The longest plaintext that GCM allows.
  static constexpr std::uint64_t most_bytes = (std::uint64_t{1} << 36) - 32;

  /// One message of a batch. The offsets count bytes from the start of the input and of the output.
  struct Message {
    ConstByteSpan nonce;  ///< Not empty. 12 bytes are usual, and fastest.
    std::uint64_t from;
    std::uint64_t to;
    std::uint64_t size;  ///< Of the plaintext. The sealed message is longer by the tag.
    ConstByteSpan associated_data;
  };
  /// The messages must lie in order in the output, and apart from each other. No message may be
  /// written over another's nonce or associated data.
  using Messages = std::span<const Message>;

  /// The key must have 16, 24 or 32 bytes. A tag may have 12 to 16 bytes, or 4 or 8, which are safe
  /// only for few and short messages.
  explicit AESGCM(ConstByteSpan key, const Device& device = Device(), std::size_t tag_bytes = 16);

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] std::size_t tag_bytes() const;

  [[nodiscard]] Bytes encrypt(ConstByteSpan nonce, ConstByteSpan plain,
                              ConstByteSpan associated_data = {}) const;
  void encrypt(ConstByteSpan nonce, ConstByteSpan plain, ConstByteSpan associated_data,
               ByteSpan sealed) const;
  void encrypt(ConstByteSpan nonce, const Buffer& plain, ConstByteSpan associated_data,
               const Buffer& sealed, const std::optional<Stream>& stream = {}) const;
  void encrypt_many(Messages messages, ConstByteSpan plain, ByteSpan sealed) const;
  void encrypt_many(Messages messages, const Buffer& plain, const Buffer& sealed,
                    const std::optional<Stream>& stream = {}) const;

  [[nodiscard]] Bytes decrypt(ConstByteSpan nonce, ConstByteSpan sealed,
                              ConstByteSpan associated_data = {}) const;
  void decrypt(ConstByteSpan nonce, ConstByteSpan sealed, ConstByteSpan associated_data,
               ByteSpan plain) const;
  void decrypt(ConstByteSpan nonce, const Buffer& sealed, ConstByteSpan associated_data,
               const Buffer& plain, const std::optional<Stream>& stream = {}) const;
  void decrypt_many(Messages messages, ConstByteSpan sealed, ByteSpan plain) const;
  void decrypt_many(Messages messages, const Buffer& sealed, const Buffer& plain,
                    const std::optional<Stream>& stream = {}) const;

  /// The size of the plaintext in a sealed message. Throws InvalidArgument if it has no whole tag.
  [[nodiscard]] std::size_t plain_size(std::size_t sealed_size) const;

 private:
  std::shared_ptr<const ops::gcm::Cipher> cipher_;
};

}  // namespace kerngauge
