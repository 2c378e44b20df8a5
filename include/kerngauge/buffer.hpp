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
  /// Allocates `size` bytes with unspecified contents. Throws OutOfMemory if they do not fit.
  Buffer(const Device& device, std::size_t size);
  /// Allocates a buffer and uploads `contents` to it.
  Buffer(const Device& device, ConstByteSpan contents);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// A part of this buffer that shares its memory. Any offset works, but operations are fastest on
  /// a slice that starts at a multiple of 16 bytes.
  [[nodiscard]] Buffer slice(std::size_t offset, std::size_t size) const;

  /// These copy the whole buffer on the device's default stream, and wait for the copy. The span
  /// must have the same size as the buffer.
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

/// A handle to page-locked host memory. Uploads and downloads are fastest with such memory, and a
/// stream queues them without blocking.
class PinnedBuffer {
 public:
  PinnedBuffer(const Device& device, std::size_t size);

  [[nodiscard]] ByteSpan bytes() const { return {data_.get(), size_}; }

 private:
  std::shared_ptr<std::uint8_t> data_;
  std::size_t size_;
};

}  // namespace kerngauge
