#include <fmt/format.h>

#include <kerngauge/buffer.hpp>
#include <kerngauge/error.hpp>
#include <kerngauge/stream.hpp>

#include "device/backend.hpp"
#include "device/pinned.hpp"

namespace kerngauge {
namespace {

std::size_t within_reach(const Device& device, std::size_t size) {
  const DeviceInfo& info = device.info();
  if (size <= info.max_buffer_bytes) return size;
  throw OutOfMemory(fmt::format("{} cannot hold a buffer of {} bytes; its largest is {}", info.id,
                                size, info.max_buffer_bytes));
}

}  // namespace

Buffer device::buffer_in_order(const Device& device, std::size_t size) {
  return {device, device.backend().allocate_in_order(within_reach(device, size)), 0, size};
}

Buffer device::buffer_in_order(const Device& device, ConstByteSpan contents) {
  Buffer buffer = buffer_in_order(device, contents.size());
  buffer.upload(contents);
  return buffer;
}

Buffer::Buffer(Device device, std::shared_ptr<device::Memory> memory, std::size_t offset,
               std::size_t size)
    : device_(std::move(device)), memory_(std::move(memory)), offset_(offset), size_(size) {}

Buffer::Buffer(const Device& device, std::size_t size)
    : Buffer(device, device.backend().allocate(device::padded(within_reach(device, size))), 0,
             size) {}

Buffer::Buffer(const Device& device, ConstByteSpan contents) : Buffer(device, contents.size()) {
  upload(contents);
}

Buffer Buffer::slice(std::size_t offset, std::size_t size) const {
  if (offset > size_ || size > size_ - offset) {
    throw InvalidArgument(fmt::format(
        "a slice of {} bytes at offset {} does not fit in a buffer of {}", size, offset, size_));
  }
  Buffer part = *this;
  part.offset_ += offset;
  part.size_ = size;
  return part;
}

void Buffer::upload(ConstByteSpan from) const {
  const auto stream = Stream::default_of(device_);
  stream.upload(from, *this);
  stream.finish();
}

void Buffer::download(ByteSpan to) const {
  const auto stream = Stream::default_of(device_);
  stream.download(*this, to);
  stream.finish();
}

Bytes Buffer::download() const {
  Bytes bytes(size_);
  download(bytes);
  return bytes;
}

device::Region Buffer::region() const { return {memory_.get(), offset_, size_}; }

PinnedBuffer::PinnedBuffer(const Device& device, std::size_t size) : size_(size) {
  const std::size_t padded = device::padded(within_reach(device, size));
  data_ = device::recorded_as_pinned(device, device.backend().allocate_pinned(padded), padded);
}

}  // namespace kerngauge
