// Holding outputs in host memory against a reference.
#pragma once

#include "measure/reference.hpp"

namespace kerngauge::measure {

/// An operand's items from `first` on, made across threads.
void make_inputs(const Reference& reference, std::uint64_t seed, unsigned operand,
                 std::uint64_t first, ByteSpan items);

/// A check with nothing in it yet.
results::Check begin_check(const Reference& reference);

/// Adds to `check` how the outputs from item `first` on compare. It works across threads.
void compare(const Reference& reference, std::uint64_t seed, std::uint64_t first, ConstByteSpan got,
             results::Check& check);

/// That of a copy of random bytes, each an item.
Reference copy_reference(std::uint64_t bytes);

}  // namespace kerngauge::measure
