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

/// Brief work keeps the GIL: with other threads about, getting it back takes milliseconds.
inline bool is_brief(const Device& device, std::size_t bytes) {
  return bytes <= 2048 && device.info().api == Api::cpu;
}

auto without_gil(const auto& work, bool brief = false) {
  if (brief) return work();
  const ReleasedGil released;
  return work();
}

}  // namespace kerngauge::python
