// The ways in which a caller may hand data to an operation.
#pragma once

#include <algorithm>
#include <kerngauge/kerngauge.hpp>
#include <stdexcept>

#include "support/devices.hpp"

namespace kerngauge::test {

struct Placement {
  bool on_device = true;
  bool in_place = false;
  std::size_t in_offset = 0;
  std::size_t out_offset = 0;
};

/// What `call(in, out)` writes, given spans or buffers. Throws if any other byte changes.
Bytes placed(const Device& device, const Placement& where, ConstByteSpan input,
             std::size_t out_size, auto call) {
  const std::size_t half = (where.in_offset + input.size() + 47) / 16 * 16;
  const std::size_t out_at = where.in_place ? where.in_offset : half + where.out_offset;
  Bytes memory = random_bytes(half + where.in_offset + where.out_offset + out_size + 32, 99);
  std::ranges::copy(input, &memory[where.in_offset]);
  Bytes after = memory;
  if (where.on_device) {
    const Buffer buffer(device, memory);
    call(buffer.slice(where.in_offset, input.size()), buffer.slice(out_at, out_size));
    buffer.download(after);
  } else {
    call(ConstByteSpan(&after[where.in_offset], input.size()), ByteSpan(&after[out_at], out_size));
  }
  Bytes result(&after[out_at], &after[out_at + out_size]);
  std::ranges::copy(result, &memory[out_at]);
  if (memory != after) throw std::runtime_error("a byte outside the output has changed");
  return result;
}

}  // namespace kerngauge::test
