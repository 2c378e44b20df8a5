// The class GF2n.
#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "devices.hpp"
#include "elements.hpp"
#include "integers.hpp"

namespace kerngauge::python {
namespace {

void make_field(GF2n* self, nb::handle n, nb::handle modulus, bool ring, nb::handle where) {
  const std::uint64_t degree = size_from(n, "the degree");
  const auto given =
      modulus.is_none() ? std::nullopt : std::optional(polynomial_from(modulus, "the modulus"));
  const Device device = device_named(where);
  new (self) GF2n(without_gil([&] {
    if (ring) return given ? GF2n::ring(degree, *given, device) : GF2n::ring(degree, device);
    return given ? GF2n(degree, *given, device) : GF2n(degree, device);
  }));
}

using Into = void (GF2n::*)(const GF2nArray&, const GF2nArray&, const GF2nArray&,
                            const std::optional<Stream>&) const;

/// One element alone can be hashed, so it must never change.
const GF2nArray& changeable(const Array& out) {
  if (out.is_scalar) throw nb::type_error("out must be an array, not one element alone");
  return out.elements;
}

template <Into operation>
void write_into(const GF2n& field, nb::handle first, nb::handle second, const Array& out) {
  const AnyOperand x(field, first);
  const AnyOperand y(field, second);
  const Array& a = *x;
  const Array& b = *y;
  using_arrays({&a, &b, &out},
               [&, &to = changeable(out)] { (field.*operation)(a.elements, b.elements, to, {}); });
}

void square_into(const GF2n& field, const Array& a, const Array& out) {
  using_arrays({&a, &out}, [&, &to = changeable(out)] { field.square(a.elements, to); });
}

Array zeros_in(const GF2n& field, nb::handle count) {
  return {without_gil([&, size = size_from(count, "the count")] { return field.zeros(size); })};
}

}  // namespace

void bind_field(nb::module_& module) {
  nb::class_<GF2n>(
      module, "GF2n",
      "The field GF(2^n) on a device, for n from 2 to 2^28.\n\n"
      "Bit i of an int is the coefficient of x^i. The default modulus is the least irreducible\n"
      "trinomial, else pentanomial, which gives the fields of AES, GCM and NIST. A reducible one\n"
      "raises ValueError, unless `ring` is true. Nothing here is constant-time.")
      .def("__init__", make_field, "n"_a, "modulus"_a = nb::none(), "ring"_a = false,
           "device"_a = nb::none())
      .def(
          "__call__", array_from, "elements"_a.none(), nb::kw_only(), "copy"_a = nb::none(),
          "One element from an int, or an array from many ints or from another library's array.\n\n"
          "An array on a GPU is shared if it can be, and one on the host is copied. `copy=True`\n"
          "always copies; `copy=False` shares, or raises ValueError.")
      .def("from_bytes", array_from_bytes, "packed"_a,
           "An array from elements of `element_bytes` each, lowest byte first.")
      .def("zeros", zeros_in, "count"_a, "An array of that many zeros.")
      .def("reduce", remainders_of, "polynomials"_a,
           "The remainder of an int of any size, or an array of those of many.")
      .def("add", write_into<&GF2n::add>, "a"_a, "b"_a, "out"_a,
           "Write a + b into `out`, which may be one of them.")
      .def("multiply", write_into<&GF2n::multiply>, "a"_a, "b"_a, "out"_a,
           "Write a * b into `out`, which may be one of them.")
      .def("square", square_into, "a"_a, "out"_a, "Write a * a into `out`, which may be `a`.")
      .def_prop_ro("degree", &GF2n::degree, "The n of GF(2^n).")
      .def_prop_ro(
          "modulus", [](const GF2n& field) { return integer_of(field.modulus().bytes()); },
          "As an int, with its term x^n.")
      .def_prop_ro(
          "device", [](const GF2n& field) { return field.device().info().id; }, "Its device's id.")
      .def_prop_ro("name", &GF2n::name, "As in 'GF(2^8) modulo x^8 + x^4 + x^3 + x + 1'.")
      .def_prop_ro("is_ring", &GF2n::is_ring, "Whether it was made with `ring=True`.")
      .def_prop_ro("is_proven_field", &GF2n::is_proven_field,
                   "False for a ring, and for a modulus too long to have been tested.")
      .def_prop_ro("element_bytes", &GF2n::element_bytes, "1, 2 or 4, then a multiple of 8.")
      .def(
          "__eq__", [](const GF2n& a, const GF2n& b) { return a == b; }, nb::is_operator())
      .def("__hash__", &GF2n::degree)
      .def("__repr__", [](const GF2n& field) {
        return fmt::format("<{}, on {}>", field.name(), field.device().info().id);
      });
}

}  // namespace kerngauge::python
