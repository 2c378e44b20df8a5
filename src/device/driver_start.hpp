// A driver does not survive `fork`: its threads are gone in the child, whose calls would wait for
// ever.
#pragma once

#include <kerngauge/error.hpp>
#include <string>

#include "system/forks.hpp"

namespace kerngauge::device {

inline constexpr const char* fork_remedy =
    "use the device cpu there, or start the process with multiprocessing's method 'spawn'";

inline system::ThreadedStart cuda_start, opencl_start;

/// Call it before each use of a driver. Throws DeviceError in a child of the process that started
/// it.
inline void enter_driver(system::ThreadedStart& start, const char* name) {
  start.note();
  if (start.was_before_a_fork())
    throw DeviceError(std::string(name) + " was started before this process was forked; " +
                      fork_remedy);
}

}  // namespace kerngauge::device
