#include "measure/guarded_buffer.hpp"

#include <cstring>
#include <numeric>

#include "measure/random_data.hpp"

namespace kerngauge::measure {
namespace {

/// They signal, so that even adding to one changes it. Their other bits stay random.
void make_nans(ByteSpan bytes, const Element& type) {
  const std::uint64_t quiet = std::uint64_t{1} << (type.fraction_bits - 1);
  for (std::size_t at = 0; at < bytes.size(); at += type.bytes) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], type.bytes);
    bits = (bits & ~quiet) | type.bits_of(HUGE_VAL) | 1;
    std::memcpy(&bytes[at], &bits, type.bytes);
  }
}

}  // namespace

GuardedBuffer::GuardedBuffer(const Device& device, std::size_t size, std::uint64_t seed,
                             const std::optional<Element>& nan_type)
    : whole_(device, size + 2 * guard_bytes),
      data_(whole_.slice(guard_bytes, size)),
      pattern_(random_bytes(seed, Use::guard, guard_bytes)) {
  if (nan_type) make_nans(pattern_, *nan_type);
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
