// NumPy's .npy files.
#pragma once

#include <istream>

#include "measure/numbers.hpp"

namespace kerngauge::suites::kernel {

struct NpyHeader {
  measure::Element type;    ///< For complex numbers, the type of their two parts.
  std::uint64_t count = 1;  ///< Of values of that type.
  bool big_endian = false;
  bool is_complex = false;
  /// NumPy saves a type that it lacks, such as bf16, as bytes with no name. `type` is then
  /// unsigned.
  bool is_raw = false;
  std::vector<std::uint64_t> shape;
};

/// Holds the header against the size of the rest, and leaves the stream there. Throws
/// InvalidArgument with the cause alone.
NpyHeader read_npy_header(std::istream& file);
measure::Values read_npy(std::istream& file);

}  // namespace kerngauge::suites::kernel
