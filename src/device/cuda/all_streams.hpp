// Ordering and waiting for the work of all of a GPU's streams, whichever library made them.
#pragma once

#include <functional>
#include <kerngauge/stream.hpp>

#include "device/cuda/driver.hpp"

namespace kerngauge::device::cuda {

class AllStreams {
 public:
  /// `own` is the stream that the others are ordered against.
  explicit AllStreams(Stream own);

  /// Drivers from CUDA 12.5 on can. Under an older one, `hold` and `join` do nothing.
  [[nodiscard]] static bool can_be_ordered();

  /// Later work on any stream waits for what `own` has been given so far.
  void hold() const;
  /// Later work on `own` waits for what any stream has been given so far.
  void join() const;
  /// Returns when every stream is idle.
  void finish() const;

 private:
  Stream own_;
  Owned<Handle, &Driver::cuEventDestroy_v2> event_;
};

/// Runs what `queue_work` gives the stream as one CUDA graph, and waits for it.
void run_as_graph(const Stream& stream, const std::function<void()>& queue_work);

/// The device's memory that no library or program holds.
std::uint64_t free_bytes(const Device& device);

}  // namespace kerngauge::device::cuda
