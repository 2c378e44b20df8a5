// What a forked child must not use of its parent's, because the threads behind it are gone.
#pragma once

#include <atomic>

namespace kerngauge::system {

/// Whether this process is a forked child.
bool is_forked();

/// Tells whether something that runs threads of its own was started in an ancestor of this process.
class ThreadedStart {
 public:
  /// Call it before those threads start.
  void note();
  [[nodiscard]] bool was_before_a_fork() const;

 private:
  std::atomic<int> generation_ = -1;
};

}  // namespace kerngauge::system
