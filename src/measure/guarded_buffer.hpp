// An array with a zone of known bytes on each side, which shows writes that miss it.
#pragma once

#include <array>
#include <kerngauge/stream.hpp>
#include <optional>

#include "measure/numbers.hpp"

namespace kerngauge::measure {

class GuardedBuffer {
 public:
  static constexpr std::size_t guard_bytes = 4096;

  /// With a `nan_type`, the zones hold NaNs of that type, which show a read that misses the data.
  GuardedBuffer(const Device& device, std::size_t size, std::uint64_t seed,
                const std::optional<Element>& nan_type = {});

  [[nodiscard]] const Buffer& data() const { return data_; }
  /// Fills the data with junk that is not zero, since zero is often the right answer.
  void spoil(const Stream& stream) const;
  /// How many bytes of the two zones have changed.
  [[nodiscard]] std::uint64_t stray_bytes() const;
  /// The two zones, and what each should hold.
  [[nodiscard]] std::array<Buffer, 2> zones() const;
  [[nodiscard]] const Bytes& pattern() const { return pattern_; }

 private:
  Buffer whole_;
  Buffer data_;
  Bytes pattern_;
};

}  // namespace kerngauge::measure
