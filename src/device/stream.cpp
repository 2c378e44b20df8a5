#include <kerngauge/stream.hpp>

#include "device/operands.hpp"

namespace kerngauge {

using device::require_on;
using device::require_same_size;

Event::Event(Device device, std::shared_ptr<device::Marker> marker)
    : device_(std::move(device)), marker_(std::move(marker)) {}

Seconds Event::since(const Event& start) const {
  require_on(device_, start.device_, "event");
  return marker_->since(*start.marker_);
}

Stream::Stream(Device device, std::shared_ptr<device::Queue> queue)
    : device_(std::move(device)), queue_(std::move(queue)) {}

Stream::Stream(const Device& device) : Stream(device, device.backend().make_queue()) {}

Stream Stream::default_of(const Device& device) {
  return {device, device.backend().default_queue()};
}

void Stream::upload(ConstByteSpan from, const Buffer& to) const {
  require_on(device_, to.device(), "buffer");
  require_same_size(from.size(), to.size());
  if (!from.empty()) queue_->upload(from, to.region());
}

void Stream::download(const Buffer& from, ByteSpan to) const {
  require_on(device_, from.device(), "buffer");
  require_same_size(from.size(), to.size());
  if (!to.empty()) queue_->download(from.region(), to);
}

void Stream::copy(const Buffer& from, const Buffer& to) const {
  require_on(device_, from, to, *this);
  require_same_size(from.size(), to.size());
  if (device::overlap(device::extent(from), device::extent(to))) {
    throw InvalidArgument("the input and the output of a copy overlap");
  }
  if (from.size() != 0) queue_->copy(from.region(), to.region());
}

void Stream::fill(const Buffer& buffer, std::uint8_t value) const {
  require_on(device_, buffer.device(), "buffer");
  if (buffer.size() != 0) queue_->fill(buffer.region(), value);
}

Event Stream::record() const { return {device_, queue_->mark()}; }

void Stream::wait(const Event& event) const {
  require_on(device_, event.device_, "event");
  queue_->wait(*event.marker_);
}

void Stream::finish() const { queue_->finish(); }

}  // namespace kerngauge
