// The Python that runs users' files.
#pragma once

#include <cstdlib>
#include <string>

namespace kerngauge::system {

inline std::string python_program() {
  const char* const named = std::getenv("KERNGAUGE_PYTHON");
  return named != nullptr && *named != '\0' ? named : "python3";
}

}  // namespace kerngauge::system
