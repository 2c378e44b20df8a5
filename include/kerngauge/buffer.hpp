// Memory on a device, and host memory that a device reaches at full speed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <kerngauge/device.hpp>
#include <memory>
#include <span>
#include <vector>

namespace kerngauge {

namespace device {
class Memory;
struct Region;
}  // namespace device

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<std::uint8_t>;
using ConstByteSpan = std::span<const std::uint8_t>;

/// A handle to bytes on a device. Copies and slices share the memory and keep it alive.
class Buffer {
 public:
  /// The contents are unspecified. Throws OutOfMemory if the device cannot hold them.
  Buffer(const Device& device, std::size_t size);
  /// A copy of `contents` on the device.
  Buffer(const Device& device, ConstByteSpan contents);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Any offset works. Multiples of 16 are the fast ones.
  [[nodiscard]] Buffer slice(std::size_t offset, std::size_t size) const;

  /// These run on the device's default stream, and wait. The sizes must be equal.
  void upload(ConstByteSpan from) const;
  void download(ByteSpan to) const;
  [[nodiscard]] Bytes download() const;

  /// For the library's own use.
  Buffer(Device device, std::shared_ptr<device::Memory> memory, std::size_t offset,
         std::size_t size);
  [[nodiscard]] device::Region region() const;

 private:
  Device device_;
  std::shared_ptr<device::Memory> memory_;
  std::size_t offset_;
  std::size_t size_;
};

/// A handle to page-locked host memory. Copies from and to it are the fastest, and do not block.
class PinnedBuffer {
 public:
  PinnedBuffer(const Device& device, std::size_t size);

  [[nodiscard]] ByteSpan bytes() const { return {data_.get(), size_}; }

 private:
  std::shared_ptr<std::uint8_t> data_;
  std::size_t size_;
};

}  // namespace kerngauge
