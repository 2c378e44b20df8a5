// The arguments on which a function is tried.
#pragma once

#include <vector>

#include "suites/math/range.hpp"

namespace kerngauge::suites::math {

struct Inputs {
  const Function* function;
  Format format;
  Range range;
  std::uint64_t seed;

  /// The range's own members, in order, from the `first` on.
  [[nodiscard]] std::vector<Arguments> members(std::uint64_t first, std::size_t count) const;
  /// Half are even over the range's bit patterns. Most of those are tiny or huge, so the rest are
  /// drawn as timed arguments are, from the range and from the named ones within it.
  [[nodiscard]] std::vector<Arguments> sample(std::uint64_t first, std::size_t count) const;
  /// Those in the range where implementations tend to fail.
  [[nodiscard]] std::vector<Arguments> hard() const;
  /// Zeros, infinities, NaNs and denormals, whatever the range.
  [[nodiscard]] std::vector<Arguments> special() const;
  /// Spread evenly by value if the range holds zero and is under 2^32, else by bit pattern.
  [[nodiscard]] std::vector<Arguments> timed(std::size_t count) const;
};

}  // namespace kerngauge::suites::math
