// The shape of fourier.cl's transforms over GF(2^60), after Harvey, van der Hoeven and Lecerf.
//
// A factor is cut into pieces of 30 bits, so that the product of two fits in the field. 2^60 - 1
// has many small factors, and a cyclic convolution whose length is a product of coprime ones is a
// convolution in as many dimensions. So short transforms along each axis do it, with no twiddles.
// The field is held modulo x^61 + 1, a multiple of its modulus that reduces by one rotation.
#pragma once

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

inline constexpr unsigned piece_bits = 30;

/// The lengths of the axes.
using Axes = std::vector<unsigned>;

std::uint64_t points_in(const Axes& axes);

/// The cheapest that hold a product of this many bits, longest first.
Axes axes_for(std::uint64_t product_bits);

/// The powers of a root of unity of this order, from the 0th.
Words roots_of_unity(unsigned order);

}  // namespace kerngauge::ops::gf2n
