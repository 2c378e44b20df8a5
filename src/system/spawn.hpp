// Starting other programs.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace kerngauge::system {

/// Where a child finds its end of the socket. Kernels may print, so it is not standard output.
inline constexpr int child_descriptor = 3;

struct Child {
  pid_t id;
  int socket;  ///< The caller's to close.
};

/// The child prints to standard error, and does not see Ctrl-C: its parent decides what follows.
Child spawn(const char* file, std::vector<std::string> arguments);

/// Runs the program at `arguments[0]` to its end, and gives all that it printed, errors included.
/// Throws std::system_error if it cannot be started.
std::string output_of(std::vector<std::string> arguments);

}  // namespace kerngauge::system
