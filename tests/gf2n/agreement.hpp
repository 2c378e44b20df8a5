// Holding a field's operations against NTL's.
#pragma once

#include "support/devices.hpp"
#include "support/ntl.hpp"

namespace kerngauge::test {

using Elements = std::vector<Polynomial>;

Polynomial random_polynomial(std::uint64_t bits, std::uint64_t seed);
/// Random, with its constant term.
Polynomial dense_modulus(std::uint64_t n);
/// The first has all its bits set, which fills every column of an integer product.
Elements random_elements(const GF2n& field, std::size_t count, std::uint64_t seed);
Elements random_units(const GF2n& field, std::size_t count);

/// The same modulus, on the algorithms for a device with or without a carry-less multiply.
GF2n with_clmul(const GF2n& field, bool clmul);

void expect_products(const GF2n& field, std::size_t count);
void expect_inverses(const GF2n& field, std::size_t count);
void expect_every_operation(const GF2n& field, std::size_t count);

}  // namespace kerngauge::test
