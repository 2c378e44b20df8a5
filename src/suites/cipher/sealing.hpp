// What a row of AES-GCM computes, and its check against OpenSSL.
#pragma once

#include "measure/batch_workload.hpp"
#include "ops/gcm/cipher.hpp"
#include "suites/messages.hpp"

namespace kerngauge::suites {

struct Sealing {
  static constexpr std::uint64_t tag_bytes = 16;
  static constexpr std::uint64_t nonce_bytes = 12;

  [[nodiscard]] bool opens() const { return direction == ops::gcm::Direction::open; }
  [[nodiscard]] Bytes key() const;
  [[nodiscard]] Bytes nonces(std::uint64_t first, std::uint64_t count) const;
  [[nodiscard]] std::uint64_t in_length() const { return sizes.length + (opens() ? tag_bytes : 0); }
  [[nodiscard]] std::uint64_t out_length() const {
    return sizes.length + (opens() ? 0 : tag_bytes);
  }

  /// The row's inputs and outputs on a device, with `operation` to turn one into the other.
  [[nodiscard]] std::unique_ptr<measure::Workload> workload(
      const Device& device, measure::BatchWorkload::Operation operation) const;

  std::size_t key_bytes;
  ops::gcm::Direction direction;
  MessageSizes sizes;
  std::uint64_t seed;
};

}  // namespace kerngauge::suites
