#include "measure/random_data.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <cstring>

#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {

void random_fill(std::uint64_t seed, Use use, std::uint64_t offset, ByteSpan out) {
  using Philox = r123::Philox4x64_R<7>;  // The fewest rounds that its authors found sound.
  constexpr std::size_t block_bytes = sizeof(Philox::ctr_type);
  const Philox::key_type key{{seed, static_cast<std::uint64_t>(use)}};
  while (!out.empty()) {
    const auto block = Philox()({{offset / block_bytes, 0, 0, 0}}, key);
    const std::size_t skip = offset % block_bytes;
    const std::size_t size = std::min(block_bytes - skip, out.size());
    if (size == block_bytes) {
      std::memcpy(out.data(), &block, block_bytes);  // A constant size spares the call.
    } else {
      std::memcpy(out.data(), reinterpret_cast<const std::uint8_t*>(&block) + skip, size);
    }
    offset += size;
    out = out.subspan(size);
  }
}

void random_fill_on_threads(std::uint64_t seed, Use use, std::uint64_t offset, ByteSpan out) {
  system::in_parallel(out.size(), 128 * KiB, [&](std::uint64_t first, std::uint64_t size) {
    random_fill(seed, use, offset + first, out.subspan(first, size));
  });
}

Bytes random_bytes(std::uint64_t seed, Use use, std::size_t size) {
  Bytes bytes(size);
  random_fill(seed, use, 0, bytes);
  return bytes;
}

}  // namespace kerngauge::measure
