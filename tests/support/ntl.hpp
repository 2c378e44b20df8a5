// NTL's answers, for polynomials as the library takes them.
#pragma once

#include <kerngauge/polynomial.hpp>
#include <optional>
#include <ostream>

namespace kerngauge {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
inline void PrintTo(const Polynomial& polynomial, std::ostream* out) {
  *out << "0x" << polynomial.hex().substr(0, 80);
}

namespace test::ntl {

Polynomial sum(const Polynomial& a, const Polynomial& b);
Polynomial product(const Polynomial& a, const Polynomial& b);
Polynomial remainder(const Polynomial& a, const Polynomial& modulus);
std::optional<Polynomial> inverse(const Polynomial& a, const Polynomial& modulus);
Polynomial power(const Polynomial& a, const Exponent& exponent, const Polynomial& modulus);
Polynomial trace(const Polynomial& a, const Polynomial& modulus);

bool is_irreducible(const Polynomial& a);
bool is_square_free(const Polynomial& a);
Polynomial sparsest_irreducible(std::uint64_t degree);

}  // namespace test::ntl
}  // namespace kerngauge
