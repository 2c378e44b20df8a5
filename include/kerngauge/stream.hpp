// Ordered work on a device.
#pragma once

#include <chrono>
#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <kerngauge/device.hpp>
#include <memory>

namespace kerngauge {

namespace device {
class Marker;
class Queue;
}  // namespace device

/// A point in a stream. The event happens when all the work queued before it is done.
class Event {
 public:
  /// Waits for both events, and returns the time of the work between them by the device's clock.
  /// Some devices also count idle time before and after that work.
  [[nodiscard]] std::chrono::duration<double> since(const Event& start) const;

 private:
  friend class Stream;
  Event(Device device, std::shared_ptr<device::Marker> marker);

  Device device_;
  std::shared_ptr<device::Marker> marker_;
};

/// A handle to a queue of work on a device. The work runs in order, and may overlap with the work
/// of other streams. A call may return before its work is done, so keep any host memory that you
/// pass valid and unchanged until `finish` returns.
class Stream {
 public:
  /// Makes a new stream.
  explicit Stream(const Device& device);
  /// The device's default stream, which a call uses when it is given no stream.
  static Stream default_of(const Device& device);

  [[nodiscard]] const Device& device() const { return device_; }

  void upload(ConstByteSpan from, const Buffer& to) const;
  void download(const Buffer& from, ByteSpan to) const;
  /// The buffers must have the same size and must not overlap.
  void copy(const Buffer& from, const Buffer& to) const;
  void fill(const Buffer& buffer, std::uint8_t value) const;

  /// Returns an event that marks the end of the work queued so far.
  [[nodiscard]] Event record() const;
  /// Makes later work on this stream wait until `event` has happened.
  void wait(const Event& event) const;
  /// Returns when all work on this stream is done.
  void finish() const;

  /// For the library's own use.
  Stream(Device device, std::shared_ptr<device::Queue> queue);
  [[nodiscard]] device::Queue& queue() const { return *queue_; }

 private:
  Device device_;
  std::shared_ptr<device::Queue> queue_;
};

}  // namespace kerngauge
