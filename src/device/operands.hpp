// The checks that calls on buffers and spans make before they touch anything.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <kerngauge/error.hpp>
#include <kerngauge/stream.hpp>

#include "device/backend.hpp"

namespace kerngauge::device {

inline void require_on(const Device& expected, const Device& actual, std::string_view what) {
  if (expected == actual) return;
  throw InvalidArgument(fmt::format("the {} is on {}, but the call runs on {}", what,
                                    actual.info().id, expected.info().id));
}

inline void require_on(const Device& expected, const Buffer& in, const Buffer& out,
                       const Stream& stream) {
  require_on(expected, in.device(), "input");
  require_on(expected, out.device(), "output");
  require_on(expected, stream.device(), "stream");
}

/// Returns `stream`, or else the default stream, once it and both buffers are known to be on
/// `device`.
inline Stream checked_stream(const Device& device, const Buffer& in, const Buffer& out,
                             const std::optional<Stream>& stream) {
  Stream chosen = stream ? *stream : Stream::default_of(device);
  require_on(device, in, out, chosen);
  return chosen;
}

inline void require_same_size(std::size_t from, std::size_t to) {
  if (from == to) return;
  throw InvalidArgument(
      fmt::format("the input has {} bytes and the output {}; they must be equal", from, to));
}

/// Host memory as a region of no `Memory`, for `overlap`.
inline Region extent(ConstByteSpan bytes) {
  return {nullptr, reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size()};
}

/// The same for a buffer that has an address, as two `Memory`s may then hold the same bytes.
inline Region extent(const Buffer& buffer) {
  const Region region = buffer.region();
  const auto address = region.memory->address();
  return address ? Region{nullptr, *address + region.offset, region.size} : region;
}

inline bool overlap(const Region& a, const Region& b) {
  return a.memory == b.memory &&
         std::max(a.offset, b.offset) < std::min(a.offset + a.size, b.offset + b.size);
}

/// For work that may be done in place. Both are extents.
inline void require_same_or_apart(const Region& in, const Region& out) {
  if (!overlap(in, out) || (in.offset == out.offset && in.size == out.size)) return;
  throw InvalidArgument("an input and the output overlap in part; use the same memory or none");
}

}  // namespace kerngauge::device
