// Python's ints as bytes, lowest first, in time that is linear in their bits.
#pragma once

#include <kerngauge/polynomial.hpp>

#include "bindings.hpp"

namespace kerngauge::python {

/// Whatever has __index__; else TypeError, which names `what`.
nb::int_ integer_from(nb::handle object, std::string_view what);

/// Throws InvalidArgument if it is negative, or past what any size can be.
std::size_t size_from(nb::handle object, std::string_view what);
/// Throws InvalidArgument if it is negative.
Polynomial polynomial_from(nb::handle object, std::string_view what);
Exponent exponent_from(nb::handle object);

/// False if it is negative or too long for them.
bool write_integer(nb::handle integer, ByteSpan bytes);
nb::object integer_of(ConstByteSpan bytes);

}  // namespace kerngauge::python
