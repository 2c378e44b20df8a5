// The class GF2nArray.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/stl/string.h>

#include <functional>

#include "elements.hpp"
#include "indexing.hpp"
#include "integers.hpp"
#include "lending.hpp"
#include "operand.hpp"

namespace kerngauge::python {
namespace {

template <class Operation, Effort effort>
Array combined(const Array& a, const Array& b) {
  return {using_arrays(
              {&a, &b}, [&] { return Operation()(a.elements, b.elements); }, effort),
          a.is_scalar && b.is_scalar};
}

/// `Operation` under its name and its reflected one, with an int standing for that element.
template <class Operation, Effort effort = Effort::by_size>
void bind_operator(nb::class_<Array>& type, const char* name, const char* reflected) {
  constexpr auto combine = combined<Operation, effort>;
  type.def(name, combine, nb::is_operator());
  for (const char* which : {name, reflected}) {
    type.def(
        which,
        [swaps = which == reflected](const Array& self, nb::handle other) {
          if (!is_one_integer(other)) return nb::borrow(Py_NotImplemented);
          const Array element = array_from(self.field(), other);
          return nb::cast(swaps ? combine(element, self) : combine(self, element));
        },
        nb::is_operator());
  }
}

template <GF2nArray (GF2nArray::*operation)() const, Effort effort = Effort::long_at_any_size>
Array mapped(const Array& a) {
  return {using_arrays({&a}, [&] { return (a.elements.*operation)(); }, effort), a.is_scalar};
}

Array power_of(const Array& a, nb::handle exponent) {
  if (nb::isinstance<Array>(exponent))
    throw nb::type_error("the exponent must be an int, not an element");
  const Exponent bits = exponent_from(exponent);
  return {using_arrays(
              {&a}, [&] { return a.elements.pow(bits); }, Effort::long_at_any_size),
          a.is_scalar};
}

Array dot_of(const Array& a, const Array& b) {
  return {using_arrays({&a, &b}, [&] { return a.elements.dot(b.elements); }), true};
}

Array values_of(const Array& coefficients, const Array& points) {
  const auto evaluate = [&] { return coefficients.elements.evaluate(points.elements); };
  return {using_arrays({&coefficients, &points}, evaluate, Effort::long_at_any_size),
          points.is_scalar};
}

nb::object equals(const Array& a, nb::handle other) {
  if (nb::isinstance<Array>(other)) {
    const auto& b = nb::cast<const Array&>(other);
    return nb::bool_(a.is_scalar == b.is_scalar && a.field() == b.field() &&
                     using_arrays({&a, &b}, [&] { return a.elements == b.elements; }));
  }
  const nb::object plain = as_builtin(other);
  if (!PyLong_Check(plain.ptr()) && !PyList_Check(plain.ptr()))
    return nb::borrow(Py_NotImplemented);
  return nb::bool_(integers_in(a).equal(plain));
}

nb::object value_of(const Array& a) {
  if (a.is_scalar) return integers_in(a);
  throw nb::type_error("this takes one element, such as a[0], and not a whole array");
}

std::string text_of(const Array& a) {
  constexpr std::size_t ends = 4;
  const std::size_t size = a.elements.size();
  std::vector<std::string> shown;
  using_arrays({&a}, [&] {
    for (std::size_t i = 0; i < size; ++i) {
      if (i == ends && size > 3 * ends) {
        shown.emplace_back("...");
        i = size - ends;
      }
      std::string hex = a.elements.at(i).hex();
      if (hex.size() > 64) hex.replace(24, hex.size() - 48, "...");
      shown.push_back("0x" + hex);
    }
  });
  const std::string values = fmt::to_string(fmt::join(shown, ", "));
  return fmt::format("<{} in {}, on {}>", a.is_scalar ? values : fmt::format("[{}]", values),
                     a.field().name(), a.field().device().info().id);
}

nb::object bytes_of_array(const Array& a) {
  nb::object bytes = new_bytes(a.elements.buffer().size());
  using_arrays({&a}, [&a, to = room_in(bytes)] { a.elements.buffer().download(to); });
  return bytes;
}

void bind_arithmetic(nb::class_<Array>& type) {
  bind_operator<std::plus<>>(type, "__add__", "__radd__");
  bind_operator<std::plus<>>(type, "__sub__", "__rsub__");
  bind_operator<std::multiplies<>>(type, "__mul__", "__rmul__");
  bind_operator<std::divides<>, Effort::long_at_any_size>(type, "__truediv__", "__rtruediv__");
  type.def("__neg__", copy_of)
      .def("__pow__", power_of, nb::is_operator())
      .def("__matmul__", dot_of, nb::is_operator())
      .def("square", mapped<&GF2nArray::square, Effort::by_size>, "Each element times itself.")
      .def("sqrt", mapped<&GF2nArray::sqrt>, "The square root of each element.")
      .def("inverse", mapped<&GF2nArray::inverse>,
           "One over each element. ZeroDivisionError names the first that has no inverse.")
      .def("trace", mapped<&GF2nArray::trace>, "The trace of each element, which is 0 or 1.")
      .def("dot", dot_of, "other"_a, "The sum of the products, as `a @ b`.")
      .def("evaluate", values_of, "points"_a,
           "Take these as a polynomial's coefficients, the constant first, and give its value at\n"
           "each point.");
}

}  // namespace

void bind_array(nb::module_& module) {
  nb::class_<Array> type(
      module, "GF2nArray",
      "Elements of a field on its device, or one alone. Calling a GF2n makes them.\n\n"
      "+, -, * and / work element by element, and either side may be one element or an int that\n"
      "stands for it. ** takes any int. == gives one bool for the whole. Indexing gives copies.");
  bind_arithmetic(type);
  type.def_prop_ro(
          "field", [](const Array& a) { return a.field(); }, "The field that they are in.")
      .def_prop_ro(
          "shape",
          [](const Array& a) { return a.is_scalar ? nb::tuple() : nb::make_tuple(length_of(a)); },
          "(count,), or () for one element alone.")
      .def("__len__", length_of)
      .def("__getitem__", item_of)
      .def("__iter__",
           [](nb::handle self) {
             length_of(nb::cast<const Array&>(self));
             return nb::steal(PySeqIter_New(self.ptr()));
           })
      .def("__setitem__", set_item)
      .def("__eq__", equals, nb::is_operator())
      .def("__hash__", [](const Array& a) { return nb::hash(value_of(a)); })
      .def("__index__", value_of)
      .def("__bool__", [](const Array& a) { return nb::bool_(value_of(a)); })
      .def("__repr__", text_of)
      .def("copy", copy_of, "The same elements in memory of their own.")
      .def("__copy__", copy_of)
      .def("__deepcopy__", [](const Array& a, nb::handle /*memo*/) { return copy_of(a); })
      .def("tolist", integers_in, "The elements as a list of ints; one alone, as an int.")
      .def("tobytes", bytes_of_array, "The elements as `GF2n.from_bytes` takes them.")
      .def(
          "__array__",
          [](nb::handle self, nb::handle dtype, nb::handle copy) {
            return array_libraries().attr("to_numpy")(self, dtype, copy);
          },
          "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", dlpack_device)
      .def("__dlpack__", dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none());
  type.attr("__array_ufunc__") = nb::none();  // Or NumPy would do integer arithmetic on them.
}

}  // namespace kerngauge::python
