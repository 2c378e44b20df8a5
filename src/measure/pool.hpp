// Where the reference is far slower than the device, it works out a pool of items, and the row's
// arrays repeat that. Then every output can still be checked.
#pragma once

#include <memory>

#include "measure/reference.hpp"

namespace kerngauge::measure {

struct Pool {
  std::size_t input_bytes;  ///< Of one item.
  std::size_t output_bytes;
  std::vector<Bytes> operands;
  Bytes results;

  [[nodiscard]] std::uint64_t size() const { return results.size() / output_bytes; }
  [[nodiscard]] ByteSpan results_of(std::uint64_t first, std::uint64_t count) {
    return ByteSpan(results).subspan(first * output_bytes, count * output_bytes);
  }
};

/// All `count` items if they are affordable. Else an odd prime, so that an output which lands a
/// power of two away from its place is seen.
std::uint64_t pool_size(std::uint64_t count, std::uint64_t affordable);

/// It has no baseline.
Reference repeating(std::string name, const std::shared_ptr<const Pool>& pool, std::uint64_t count);

/// The same reference, with the same baseline, but from a pool if it has many millions of short
/// items. It must have one random operand, whole items, and outputs that do not depend on their
/// place.
Reference pooled_if_many(Reference reference, std::uint64_t seed);

}  // namespace kerngauge::measure
