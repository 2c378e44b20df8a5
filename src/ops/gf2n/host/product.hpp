// Products of polynomials of any length, on the processor.
#pragma once

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

/// The words of the shorter factor from which each method takes over.
inline constexpr std::size_t karatsuba_words = 32;
inline constexpr std::size_t transform_words = 5120;
/// Karatsuba's halves go to threads until they are this short, and then to lanes.
inline constexpr std::size_t most_words_in_lanes = 2048;

/// `product` has the words of both factors, and lies apart from them.
void multiply(ConstWordSpan a, ConstWordSpan b, WordSpan product);
Words product(ConstWordSpan a, ConstWordSpan b);

/// The first `count` terms of the power series a / b, for a `b` that begins with 1.
Words series_quotient(ConstWordSpan a, ConstWordSpan b, std::uint64_t count);

}  // namespace kerngauge::ops::gf2n
