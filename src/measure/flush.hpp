// Driving a row's data out of L2 before each sample.
#pragma once

#include "measure/measure.hpp"

namespace kerngauge::measure {

class Flush {
 public:
  Flush(const Job& job, const Stream& stream);

  /// Writes `value`, or reads where the work wants a clean cache.
  void operator()(std::uint8_t value) const;

 private:
  Stream stream_;
  Buffer buffer_;
  bool reads_;
};

}  // namespace kerngauge::measure
