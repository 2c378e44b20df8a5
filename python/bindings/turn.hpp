// Keeping a call's work in order with other libraries' streams.
#pragma once

#include <exception>
#include <kerngauge/error.hpp>
#include <kerngauge/stream.hpp>
#include <vector>

namespace kerngauge::python {

struct Turn {
  /// The work comes after what these streams have been given, and before what they get next.
  std::vector<Stream> others;
  /// Some of the memory is a library's whose stream is not known, so the work is waited for.
  bool waits = false;

  /// Gives what `work` does, which queues on `stream`.
  auto take(const Stream& stream, const auto& work) const {
    for (const Stream& other : others) stream.wait(other.record());
    const Ending ending{*this, stream};
    return work();
  }

 private:
  /// Work that throws may have queued kernels too.
  struct Ending {
    ~Ending() noexcept(false) {
      try {
        for (const Stream& other : turn.others) other.wait(stream.record());
        if (turn.waits) stream.finish();
      } catch (const Error&) {
        if (std::uncaught_exceptions() == 0) throw;
      }
    }

    const Turn& turn;
    const Stream& stream;
  };
};

}  // namespace kerngauge::python
