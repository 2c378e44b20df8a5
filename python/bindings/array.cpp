// The class GF2nArray.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/stl/string.h>

#include "arithmetic.hpp"
#include "elements.hpp"
#include "indexing.hpp"
#include "lending.hpp"
#include "operand.hpp"

namespace kerngauge::python {
namespace {

nb::object equals(const Array& a, nb::handle other) {
  if (nb::isinstance<Array>(other)) {
    const auto& b = nb::cast<const Array&>(other);
    return nb::bool_(a.is_scalar == b.is_scalar && a.field() == b.field() &&
                     using_arrays({&a, &b}, [&] { return a.elements == b.elements; }));
  }
  const nb::object plain = PyTuple_Check(other.ptr()) ? nb::list(other) : as_builtin(other);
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

void download(const Array& a, ByteSpan to) {
  using_arrays({&a}, [&] { a.elements.buffer().download(to); });
}

nb::object bytes_of_array(const Array& a) {
  nb::object bytes = new_bytes(a.elements.buffer().size());
  download(a, room_in(bytes));
  return bytes;
}

}  // namespace

void bind_array(nb::module_& module) {
  nb::class_<Array> type(
      module, "GF2nArray",
      "Elements of a field on its device, or one alone. Calling a GF2n makes them.\n\n"
      "+, -, * and / work element by element, and either side may be one element or an int that\n"
      "stands for it. ** takes any int. == gives one bool for the whole. Indexing gives copies.",
      nb::pooled());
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
      .def("__bytes__", bytes_of_array)
      .def("tobytes", bytes_of_array, "The elements as `GF2n.from_bytes` takes them.")
      .def("_download",
           [](const Array& a, nb::handle out) {
             download(a, Operand(out, a.field().device(), Access::write, "out").host_bytes());
           })
      .def(
          "__array__",
          [](nb::handle self, nb::handle dtype, nb::handle copy) {
            return array_libraries().attr("to_numpy")(self, dtype, copy);
          },
          "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__array_function__",
           [](const Array& /*self*/, const nb::args& call) {
             return array_libraries().attr("numpy_function")(*call);
           })
      .def("__dlpack_device__", dlpack_device)
      .def("__dlpack__", dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none());
  type.attr("__array_ufunc__") = nb::none();  // Or NumPy would do integer arithmetic on them.
}

}  // namespace kerngauge::python
