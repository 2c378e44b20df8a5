// When each kernel and copy ran, on any stream and from any library, as CUPTI records it.
#pragma once

#include <kerngauge/stream.hpp>

#include "device/backend.hpp"

namespace kerngauge::device::cuda {

/// A kernel, a copy or a fill.
struct Activity {
  enum class Kind : std::uint8_t { work, gate, mark };

  std::int64_t start_ns = 0, end_ns = 0;
  Kind kind = Kind::work;
};

/// CUPTI records for as long as this lives. A process may have only one at a time.
class Trace : Resource {
 public:
  /// Null if CUPTI is not installed, is refused by KERNGAUGE_CUPTI, or serves a profiler.
  static std::unique_ptr<Trace> start();
  ~Trace() override;

  /// Queues an empty kernel, whose activity is of the kind `mark`.
  static void mark(const Stream& stream);
  /// What has run since the last call, in the order of its starts. The device must be idle.
  std::vector<Activity> take();

 private:
  struct Cupti;
  explicit Trace(const Cupti& cupti) : cupti_(cupti) {}

  const Cupti& cupti_;
};

}  // namespace kerngauge::device::cuda
