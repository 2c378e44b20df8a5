// MD5, SHA-1 and SHA-256 over batches of messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <kerngauge/stream.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace kerngauge {

namespace ops {
class Hash;
}

/// Collisions can be made for MD5 and SHA-1, so they are unfit for signatures or any data that an
/// adversary chooses. None of the three is fit for passwords.
enum class HashAlgorithm : std::uint8_t { md5, sha1, sha256 };

/// "md5", "sha1" or "sha256", in any letter case and with or without a hyphen.
HashAlgorithm hash_algorithm(std::string_view name);

constexpr std::size_t digest_size(HashAlgorithm algorithm) {
  if (algorithm == HashAlgorithm::md5) return 16;
  return algorithm == HashAlgorithm::sha1 ? 20 : 32;
}

/// Hashes many messages at once. One thread takes each, so a few long messages gain nothing.
///
/// Digests are written one after another, and may overwrite the messages. Calls on host memory
/// return when they are done; calls on buffers are queued on the stream. Several threads may use
/// one object.
class Hasher {
 public:
  /// `keep` cuts each digest to its first bytes.
  explicit Hasher(HashAlgorithm algorithm, const Device& device = Device(),
                  std::optional<std::size_t> keep = std::nullopt);

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] std::size_t digest_size() const;

  /// Messages of `length` bytes each, one after another. `digests` has room for exactly as many.
  void hash(ConstByteSpan messages, std::size_t length, ByteSpan digests) const;
  void hash(const Buffer& messages, std::size_t length, const Buffer& digests) const;
  void hash(const Buffer& messages, std::size_t length, const Buffer& digests,
            const Stream& stream) const;

  /// Message i lies from bounds[i] up to bounds[i + 1], so there is one bound more than digests.
  using Bounds = std::span<const std::uint64_t>;
  void hash_mixed(ConstByteSpan messages, Bounds bounds, ByteSpan digests) const;
  void hash_mixed(const Buffer& messages, Bounds bounds, const Buffer& digests) const;
  void hash_mixed(const Buffer& messages, Bounds bounds, const Buffer& digests,
                  const Stream& stream) const;

 private:
  std::shared_ptr<const ops::Hash> hash_;
};

/// A digest for each message. Except on `cpu` it copies them together first; `Hasher` does not.
std::vector<Bytes> hash_many(std::string_view algorithm, const std::vector<Bytes>& messages,
                             const Device& device = Device(),
                             std::optional<std::size_t> keep = std::nullopt);

}  // namespace kerngauge
