// What one row of the gf2n suite computes for each element.
#pragma once

#include <kerngauge/buffer.hpp>

#include "ops/gf2n/host/modulus.hpp"

namespace kerngauge::suites::gf2n {

enum class Operation : std::uint8_t { add, mul, chain, square, pow, inverse, horner };

struct Task {
  Operation operation;
  ops::gf2n::Modulus modulus;
  /// The products of a chain or of Horner's rule, or the exponent.
  std::uint64_t steps = 1;
  Bytes coefficients;     ///< For Horner's rule, the constant first.
  bool together = false;  ///< Inverses may share their work, by Montgomery's trick.

  [[nodiscard]] unsigned operands() const {
    return operation == Operation::add || operation == Operation::mul ||
                   operation == Operation::chain
               ? 2
               : 1;
  }
};

}  // namespace kerngauge::suites::gf2n
