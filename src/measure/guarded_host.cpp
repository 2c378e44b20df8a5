#include "measure/guarded_host.hpp"

#include <fmt/format.h>

#include <cstring>
#include <kerngauge/error.hpp>

#include "measure/guarded_buffer.hpp"
#include "measure/random_data.hpp"
#include "system/memory.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {

void require_host_room(std::uint64_t bytes) {
  if (const std::uint64_t room = system::available_memory(); bytes > room) {
    throw OutOfMemory(
        fmt::format("that takes {} bytes of host memory, and {} are free", bytes, room));
  }
}

GuardedHost::GuardedHost(const Device& device, std::size_t size, bool pinned, std::uint64_t seed)
    : pattern_(random_bytes(seed, Use::guard, GuardedBuffer::guard_bytes)) {
  const std::size_t whole = size + 2 * pattern_.size();
  require_host_room(whole);
  if (pinned) {
    whole_ = pinned_.emplace(device, whole).bytes();
  } else {
    pageable_ = std::make_unique_for_overwrite<std::uint8_t[]>(whole);
    whole_ = {pageable_.get(), whole};
  }
  std::ranges::copy(pattern_, whole_.begin());
  std::ranges::copy_backward(pattern_, whole_.end());
  spoil();
}

void GuardedHost::spoil() const {
  system::in_parallel(data().size(), MiB, [&](std::uint64_t first, std::uint64_t size) {
    std::memset(&data()[first], 0xa5, size);
  });
}

std::uint64_t GuardedHost::stray_bytes() const {
  std::uint64_t changed = 0;
  for (const ByteSpan zone : {whole_.first(pattern_.size()), whole_.last(pattern_.size())}) {
    for (std::size_t i = 0; i < zone.size(); ++i) changed += zone[i] != pattern_[i] ? 1 : 0;
  }
  return changed;
}

}  // namespace kerngauge::measure
