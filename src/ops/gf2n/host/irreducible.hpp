// Telling whether a modulus makes a field, and finding the sparsest that does.
#pragma once

#include <array>

#include "ops/gf2n/host/modulus.hpp"

namespace kerngauge::ops::gf2n {

/// It takes n squarings.
bool is_irreducible(const Modulus& modulus);

/// What is quick to see at any degree: a root, a square, and in one of few terms a small factor.
bool is_plainly_reducible(const Modulus& modulus);

/// The middle exponents, highest first. A trinomial has two zeros.
using Taps = std::array<std::uint32_t, 3>;

Words polynomial_with(std::uint64_t degree, const Taps& taps);

/// The irreducible trinomial, else pentanomial, that is least as a number.
Taps search_modulus(std::uint64_t degree);

}  // namespace kerngauge::ops::gf2n
