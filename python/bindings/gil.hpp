// Letting other threads run during a call.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <kerngauge/device.hpp>

#include "bindings.hpp"

namespace kerngauge::python {

class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (const abi::__forced_unwind&) {
      // At exit Python ends a daemon thread by unwinding it, which would abort the process here.
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// A call into the library that lets other threads run. A fork waits until no other thread is in
/// one, because the child would inherit the locks that it holds. So does the process's exit,
/// because it destroys the static objects that a daemon thread's call uses.
class LibraryCall {
 public:
  LibraryCall() = default;
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
  ~LibraryCall();

  /// These two are Python's hooks around a fork.
  static void before_fork();
  static void after_fork(bool in_child);
  /// The hook for when Python has ended, so that no thread can begin another call.
  static void before_exit();

 private:
  struct Counted {
    Counted();
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    ~Counted();
  };

  Counted counted_;  ///< It comes first, so that it is made and destroyed under the GIL.
  ReleasedGil released_;
};

/// Brief work keeps the GIL: with other threads about, getting it back takes milliseconds.
inline bool is_brief(const Device& device, std::size_t bytes) {
  return bytes <= 2048 && device.info().api == Api::cpu;
}

auto without_gil(const auto& work, bool brief = false) {
  if (brief) return work();
  const LibraryCall call;
  return work();
}

}  // namespace kerngauge::python
