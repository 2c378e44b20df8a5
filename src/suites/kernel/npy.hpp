// NumPy's .npy files.
#pragma once

#include <istream>

#include "measure/numbers.hpp"

namespace kerngauge::suites::kernel {

struct NpyHeader {
  measure::Element type;
  std::uint64_t count;
  bool big_endian;
};

/// Holds the header against the size of the rest, and leaves the stream there. Throws
/// InvalidArgument with the cause alone.
NpyHeader read_npy_header(std::istream& file);
measure::Values read_npy(std::istream& file);

}  // namespace kerngauge::suites::kernel
