#include "support/ntl.hpp"

#include <NTL/GF2XFactoring.h>

namespace kerngauge::test::ntl {
namespace {

using NTL::GF2X;

GF2X theirs(const Polynomial& a) {
  const Bytes bytes = a.bytes();
  return NTL::GF2XFromBytes(bytes.data(), std::ssize(bytes));
}

Polynomial ours(const GF2X& a) {
  Bytes bytes(static_cast<std::size_t>(NumBytes(a)));
  BytesFromGF2X(bytes.data(), a, std::ssize(bytes));
  return Polynomial::from_bytes(bytes);
}

/// Preparing a long one takes several products, so the last is kept.
const NTL::GF2XModulus& prepared(const Polynomial& modulus) {
  thread_local Polynomial last;
  thread_local NTL::GF2XModulus ready;
  if (last != modulus) build(ready, theirs(last = modulus));
  return ready;
}

}  // namespace

Polynomial sum(const Polynomial& a, const Polynomial& b) { return ours(theirs(a) + theirs(b)); }

Polynomial product(const Polynomial& a, const Polynomial& b) { return ours(theirs(a) * theirs(b)); }

Polynomial remainder(const Polynomial& a, const Polynomial& modulus) {
  return ours(theirs(a) % prepared(modulus));
}

std::optional<Polynomial> inverse(const Polynomial& a, const Polynomial& modulus) {
  GF2X result;
  if (InvModStatus(result, theirs(a), theirs(modulus)) != 0) return std::nullopt;
  return ours(result);
}

Polynomial power(const Polynomial& a, const Exponent& exponent, const Polynomial& modulus) {
  const Bytes bytes = exponent.magnitude().bytes();
  const NTL::ZZ magnitude = NTL::ZZFromBytes(bytes.data(), std::ssize(bytes));
  return ours(PowerMod(theirs(a), exponent.negative() ? -magnitude : magnitude, prepared(modulus)));
}

Polynomial trace(const Polynomial& a, const Polynomial& modulus) {
  return rep(TraceMod(theirs(a), prepared(modulus)));
}

bool is_irreducible(const Polynomial& a) { return IterIrredTest(theirs(a)) != 0; }

bool is_square_free(const Polynomial& a) { return deg(GCD(theirs(a), diff(theirs(a)))) == 0; }

Polynomial sparsest_irreducible(std::uint64_t degree) {
  return ours(NTL::BuildSparseIrred_GF2X(static_cast<long>(degree)));
}

}  // namespace kerngauge::test::ntl
