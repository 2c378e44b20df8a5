// Device memory for the values between one launch and the next. It is kept from call to call,
// because allocating waits for the device.
#pragma once

#include <kerngauge/stream.hpp>
#include <mutex>
#include <optional>

namespace kerngauge::ops {

class Scratch {
 public:
  /// Calls `enqueue` with that many bytes. Work on different streams takes turns with them.
  void lend(std::size_t size, const Stream& stream, const auto& enqueue) {
    const std::scoped_lock lock(mutex_);
    const Stream usual = Stream::default_of(stream.device());
    const bool is_usual = &stream.queue() == &usual.queue();
    if (!room_ || room_->size() < size) {
      room_.reset();
      room_.emplace(stream.device(), size);
    } else if (freed_ || !is_usual) {
      stream.wait(freed_ ? *freed_ : usual.record());
    }
    const auto note_use = [&] {
      freed_ = is_usual ? std::nullopt : std::optional(stream.record());
    };
    try {
      enqueue(room_->slice(0, size));
    } catch (...) {
      note_use();
      throw;
    }
    note_use();
  }

 private:
  std::mutex mutex_;
  std::optional<Buffer> room_;
  /// The end of the last use, unless that was on the default stream. Any other stream may be
  /// another library's, and gone by the next call.
  std::optional<Event> freed_;
};

}  // namespace kerngauge::ops
