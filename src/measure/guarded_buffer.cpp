#include "measure/guarded_buffer.hpp"

#include <numeric>

#include "measure/random_data.hpp"

namespace kerngauge::measure {

GuardedBuffer::GuardedBuffer(const Device& device, std::size_t size, std::uint64_t seed)
    : whole_(device, size + 2 * guard_bytes),
      data_(whole_.slice(guard_bytes, size)),
      pattern_(random_bytes(seed, Use::guard, guard_bytes)) {
  for (const Buffer& zone : zones()) zone.upload(pattern_);
}

std::array<Buffer, 2> GuardedBuffer::zones() const {
  return {whole_.slice(0, guard_bytes), whole_.slice(guard_bytes + data_.size(), guard_bytes)};
}

void GuardedBuffer::spoil(const Stream& stream) const { stream.fill(data_, 0xa5); }

std::uint64_t GuardedBuffer::stray_bytes() const {
  std::uint64_t changed = 0;
  for (const Buffer& zone : zones()) {
    changed = std::transform_reduce(pattern_.begin(), pattern_.end(), zone.download().begin(),
                                    changed, std::plus(), std::not_equal_to());
  }
  return changed;
}

}  // namespace kerngauge::measure
