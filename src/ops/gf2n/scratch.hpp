// Device memory for the values between one launch and the next. It is kept from call to call,
// because allocating waits for the device.
#pragma once

#include <kerngauge/stream.hpp>
#include <mutex>
#include <optional>

namespace kerngauge::ops::gf2n {

class Scratch {
 public:
  /// Calls `enqueue` with that many bytes. Work on different streams takes turns with them.
  void lend(std::size_t size, const Stream& stream, const auto& enqueue) {
    const std::scoped_lock lock(mutex_);
    if (!room_ || room_->size() < size) {
      room_.reset();
      room_.emplace(stream.device(), size);
    } else if (&last_->queue() != &stream.queue()) {
      stream.wait(last_->record());
    }
    last_ = stream;
    enqueue(room_->slice(0, size));
  }

 private:
  std::mutex mutex_;
  std::optional<Buffer> room_;
  std::optional<Stream> last_;
};

}  // namespace kerngauge::ops::gf2n
