// Long products by an additive Fourier transform over GF(2^64), after Cantor.
#pragma once

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

/// `product` has the words of both factors.
void multiply_by_transform(ConstWordSpan a, ConstWordSpan b, WordSpan product);

}  // namespace kerngauge::ops::gf2n
