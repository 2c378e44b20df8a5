// Passing host data through a device, a chunk at a time.
#pragma once

#include <algorithm>
#include <exception>
#include <kerngauge/error.hpp>
#include <kerngauge/stream.hpp>

#include "system/sizes.hpp"

namespace kerngauge::ops {

/// Whole blocks of any cipher. It bounds the device memory that a call on host memory takes.
inline std::uint64_t staging_bytes(const DeviceInfo& device) {
  return std::min(128 * MiB, device.max_buffer_bytes / 16 * 16);
}

/// Runs `enqueue` and waits for the stream, even if it throws: queued copies still point into the
/// caller's memory.
void run_to_completion(const Stream& stream, auto enqueue) {
  try {
    enqueue();
  } catch (...) {
    stream.finish();
    throw;
  }
  stream.finish();
}

}  // namespace kerngauge::ops
