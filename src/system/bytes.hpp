// Plain values that lie side by side, seen as the bytes that buffers and streams take.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace kerngauge::system {

std::span<const std::uint8_t> bytes_of(const auto& values) {
  const std::span all(values);
  return {reinterpret_cast<const std::uint8_t*>(all.data()), all.size_bytes()};
}

std::span<std::uint8_t> writable_bytes_of(auto& values) {
  const std::span all(values);
  return {reinterpret_cast<std::uint8_t*>(all.data()), all.size_bytes()};
}

/// From any address.
template <class Value>
Value value_at(const std::uint8_t* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace kerngauge::system
