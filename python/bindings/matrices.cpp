#include "matrices.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "elements.hpp"
#include "integers.hpp"
#include "ops/gf2n/public_checks.hpp"

namespace kerngauge::python {
namespace {

/// A shape of up to two sides, from an int or from a sequence of them.
class Shape {
 public:
  /// If `total` is given, one side may be -1, and stands for what is left of it.
  explicit Shape(nb::handle shape, std::optional<std::size_t> total = {}) {
    const nb::object plain = as_builtin(shape);
    const nb::tuple given = is_sequence(plain) ? nb::tuple(plain) : nb::make_tuple(plain);
    if (given.size() > 2)
      throw InvalidArgument(fmt::format("an array has at most 2 sides, not {}", given.size()));
    std::optional<std::size_t> open;
    for (const nb::handle side : given) {
      if (total && !open && side.equal(nb::int_(-1))) open = sides_.size();
      sides_.push_back(open == sides_.size() ? 1 : size_from(side, "the count"));
    }
    if (open && count() != 0) sides_[*open] = *total / count();
  }

  [[nodiscard]] std::size_t count() const {
    return sides_.empty() ? 1
                          : ops::gf2n::elements_in(sides_[0], sides_.size() == 2 ? sides_[1] : 1);
  }

  [[nodiscard]] Array of(const GF2nArray& elements) const {
    if (sides_.size() == 2) return {elements.reshape(sides_[0], sides_[1])};
    if (elements.size() == count()) return {elements.flat(), sides_.empty()};
    throw InvalidArgument(
        fmt::format("{} elements do not make a vector of {}", elements.size(), count()));
  }

 private:
  std::vector<std::size_t> sides_;
};

Array reshaped(Array& array, const nb::args& sides) {
  const Shape shape(sides.size() == 1 ? nb::handle(sides[0]) : nb::handle(sides),
                    array.elements.size());
  Array view = shape.of(array.elements);
  view.loan = array.shared_loan();
  view.is_indexed = array.is_indexed;
  // One element alone never changes, so it shares its memory with nothing.
  return array.is_scalar || view.is_scalar ? copy_of(view) : view;
}

unsigned axis_from(nb::handle axis, bool of_matrix) {
  const Py_ssize_t axes = of_matrix ? 2 : 1;
  const Py_ssize_t given = PyNumber_AsSsize_t(integer_from(axis, "the axis").ptr(), nullptr);
  if (given >= -axes && given < axes) return static_cast<unsigned>((given + axes) % axes);
  throw InvalidArgument(fmt::format("a {} has no axis {}", of_matrix ? "matrix" : "vector", given));
}

Array sum_of(const Array& a, nb::handle axis) {
  if (axis.is_none()) return {using_arrays({&a}, [&] { return a.elements.sum(); }), true};
  const unsigned along = axis_from(axis, a.elements.is_matrix());
  return {using_arrays({&a}, [&] { return a.elements.sum(along); }), !a.elements.is_matrix()};
}

Array product_of(const Array& a, nb::handle other) {
  const AnyOperand operand(a.field(), other);
  const Array& b = *operand;
  if (!a.elements.is_matrix() && !b.elements.is_matrix())
    return {using_arrays({&a, &b}, [&] { return a.elements.dot(b.elements); }), true};
  if (a.is_scalar || b.is_scalar)
    throw InvalidArgument("@ does not take a matrix and one element; use * or sum()");
  return {using_arrays(
      {&a, &b}, [&] { return a.elements.matmul(b.elements); }, Effort::long_at_any_size)};
}

Array random_in(const GF2n& field, nb::handle sides, nb::handle seed) {
  const Shape shape(sides);
  const nb::object given =
      seed.is_none() ? nb::module_::import_("secrets").attr("randbits")(64) : nb::borrow(seed);
  const std::uint64_t start = size_from(given, "the seed");
  return shape.of(without_gil([&] { return field.random(shape.count(), start); }));
}

Array joined(const GF2n& field, const nb::iterable& arrays, nb::handle axis) {
  std::vector<Array> parts;
  for (const nb::handle given : arrays)
    parts.push_back(nb::isinstance<Array>(given) ? nb::cast<Array>(given)
                                                 : array_from(field, given));
  if (parts.empty()) return {field.zeros(0)};
  return concatenated(field, parts, axis_from(axis, parts[0].elements.is_matrix()));
}

Array solution_of(const GF2n& field, const Array& a, const Array& b) {
  return {using_arrays(
      {&a, &b}, [&] { return field.solve(a.elements, b.elements); }, Effort::long_at_any_size)};
}

}  // namespace

nb::tuple shape_of(const Array& array) {
  const GF2nArray& elements = array.elements;
  if (elements.is_matrix()) return nb::make_tuple(elements.rows(), elements.columns());
  return array.is_scalar ? nb::tuple() : nb::make_tuple(elements.size());
}

void bind_matrices(nb::class_<Array>& type) {
  type.def_prop_ro("shape", shape_of, "(rows, columns), (count,), or () for one element alone.")
      .def("reshape", reshaped, "shape"_a,
           "The same elements as a vector or a matrix, sharing their memory. One side may be -1.")
      .def_prop_ro(
          "T",
          [](const Array& a) {
            Array turned(using_arrays({&a}, [&] { return a.elements.transpose(); }), a.is_scalar);
            turned.is_indexed = true;
            return turned;
          },
          "The transpose, as a copy.")
      .def("__matmul__", product_of)
      .def("dot", product_of, "other"_a,
           "As `a @ b`: the product of matrices, or for two vectors the sum of their products.")
      .def("sum", sum_of, "axis"_a = nb::none(), "The sum of all the elements, or along an axis.")
      .def(
          "rank",
          [](const Array& a) {
            return using_arrays({&a}, [&] { return a.elements.rank(); }, Effort::long_at_any_size);
          },
          "The rank of a matrix.");
}

void bind_matrices(nb::class_<GF2n>& type) {
  type.def(
          "zeros",
          [](const GF2n& field, nb::handle count) {
            const Shape shape(count);
            return shape.of(without_gil([&] { return field.zeros(shape.count()); }));
          },
          "count"_a, "An array of that many zeros, or a matrix of zeros for (rows, columns).")
      .def("random", random_in, "shape"_a = nb::tuple(), nb::kw_only(), "seed"_a = nb::none(),
           "Uniform random elements, the same on every device for one seed. They are unfit for "
           "keys.")
      .def(
          "identity",
          [](const GF2n& field, nb::handle size) {
            return Array(without_gil(
                [&, side = size_from(size, "the size")] { return field.identity(side); }));
          },
          "size"_a, "The identity matrix.")
      .def("concatenate", joined, "arrays"_a, "axis"_a = 0,
           "Join vectors end to end, or matrices along an axis.")
      .def(
          "invert",
          [](const GF2n& field, const Array& a) {
            return Array(using_arrays(
                {&a}, [&] { return field.invert(a.elements); }, Effort::long_at_any_size));
          },
          "matrix"_a, "The inverse of a square matrix. It raises SingularMatrix if there is none.")
      .def("solve", solution_of, "a"_a, "b"_a,
           "The x for which a @ x is b. It raises SingularMatrix if the square matrix a has no "
           "inverse.");
}

}  // namespace kerngauge::python
