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

/// A point in a stream.
class Event {
 public:
  /// Waits for both events and gives the time that the work between them took, by their device's
  /// clock. Whether idle time before and after that work counts is up to the device.
  [[nodiscard]] std::chrono::duration<double> since(const Event& start) const;

 private:
  friend class Stream;
  Event(Device device, std::shared_ptr<device::Marker> marker);

  Device device_;
  std::shared_ptr<device::Marker> marker_;
};

/// A handle to a queue. Its work runs in order and may overlap that of other streams. A call may
/// return before its work is done, so host memory must stay valid and unchanged until `finish`.
class Stream {
 public:
  /// A new stream.
  explicit Stream(const Device& device);
  /// The stream on which calls run when they are given none.
  static Stream default_of(const Device& device);

  [[nodiscard]] const Device& device() const { return device_; }

  void upload(ConstByteSpan from, const Buffer& to) const;
  void download(const Buffer& from, ByteSpan to) const;
  /// The two must not overlap.
  void copy(const Buffer& from, const Buffer& to) const;
  void fill(const Buffer& buffer, std::uint8_t value) const;

  [[nodiscard]] Event record() const;
  /// Holds later work on this stream until `event` has happened.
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
