// Host memory, pinned or pageable, with a zone of known bytes on each side.
#pragma once

#include <kerngauge/buffer.hpp>
#include <optional>

namespace kerngauge::measure {

class GuardedHost {
 public:
  /// Every page has been touched.
  GuardedHost(const Device& device, std::size_t size, bool pinned, std::uint64_t seed);

  [[nodiscard]] ByteSpan data() const {
    return whole_.subspan(pattern_.size(), whole_.size() - 2 * pattern_.size());
  }
  void spoil() const;
  [[nodiscard]] std::uint64_t stray_bytes() const;

 private:
  Bytes pattern_;
  std::optional<PinnedBuffer> pinned_;
  std::unique_ptr<std::uint8_t[]> pageable_;
  ByteSpan whole_;
};

/// Throws OutOfMemory. The system grants memory that it does not have, and kills whoever touches
/// it.
void require_host_room(std::uint64_t bytes);

}  // namespace kerngauge::measure
