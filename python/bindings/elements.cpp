#include "elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <kerngauge/error.hpp>

#include "device/backend.hpp"
#include "errors.hpp"
#include "integers.hpp"
#include "operand.hpp"
#include "ops/gf2n/field.hpp"
#include "ops/gf2n/public_checks.hpp"

namespace kerngauge::python {
namespace {

std::string element_name(std::size_t index) { return fmt::format("element {}", index); }

[[noreturn]] void refuse_element(const GF2n& field, std::size_t index, nb::handle element) {
  const Polynomial value = polynomial_from(element, element_name(index));
  field.implementation().throw_oversized(index, value.degree() + 1);
}

GF2nArray uploaded(const GF2n& field, ConstByteSpan packed) {
  return without_gil([&] { return field.from_bytes(packed); },
                     is_brief(field.device(), packed.size()));
}

/// A tuple, because __index__ could change a list while it is read.
nb::tuple integers_from(nb::handle integers) {
  if (is_one_integer(integers)) return nb::make_tuple(integers);
  const bool is_text = PyUnicode_Check(integers.ptr()) || PyBytes_Check(integers.ptr()) ||
                       PyByteArray_Check(integers.ptr());
  // A DataFrame would give its columns' labels.
  const bool is_table = nb::getattr(integers, "ndim", nb::int_(1)) > nb::int_(1);
  if (!is_text && !is_table && nb::isinstance<nb::iterable>(integers)) return nb::tuple(integers);
  throw nb::type_error(fmt::format("elements are ints in one dimension, lists of such rows or an "
                                   "array, not {}; from_bytes reads packed ones",
                                   nb::inst_name(integers).c_str())
                           .c_str());
}

/// Warns if `object` is an array of ours or of galois's, in a field with another modulus.
bool warns_of_other_field(const GF2n& field, nb::handle object) {
  std::string theirs;
  if (nb::isinstance<Array>(object)) {
    const GF2n& other = nb::cast<const Array&>(object).field();
    if (other == field || other.modulus() == field.modulus()) return false;
    theirs = other.name();
  } else if (const nb::handle type = object.type(); nb::hasattr(type, "irreducible_poly")) {
    const nb::object modulus = type.attr("irreducible_poly");
    if (type.attr("characteristic").equal(nb::int_(2)) &&
        polynomial_from(nb::int_(modulus), "the modulus") == field.modulus())
      return false;
    theirs =
        fmt::format("{} modulo {}", nb::str(type.attr("name")).c_str(), nb::str(modulus).c_str());
  } else {
    return false;
  }
  warn(
      fmt::format("elements of {} are taken by their bits into {}, where their products differ. "
                  "Make the field with their modulus, or pass a.tolist() if you mean this",
                  theirs, field.name()));
  return true;
}

Array from_integers(const GF2n& field, nb::handle integers) {
  const nb::tuple given = integers_from(integers);
  const Table table(given);
  const auto is_foreign = [&](nb::handle item) {
    return !PyLong_Check(item.ptr()) && warns_of_other_field(field, item);
  };
  if (!std::any_of(given.begin(), given.end(), is_foreign) && table.rows)
    std::ignore = std::any_of(table.items.begin(), table.items.end(), is_foreign);
  const std::size_t each = field.element_bytes();
  Bytes packed(table.items.size() * each);
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    nb::object element = table.items[i];
    if (!PyLong_Check(element.ptr())) element = integer_from(element, element_name(i));
    if (!write_integer(element, {&packed[i * each], each})) refuse_element(field, i, element);
  }
  const GF2nArray elements = uploaded(field, packed);
  if (table.rows) return {elements.reshape(*table.rows, table.columns)};
  return {elements, is_one_integer(integers)};
}

/// Signed ones on a GPU are taken as bits, since torch can do little with unsigned ones.
bool holds_bits(const Tensor& tensor) {
  const auto code = static_cast<nb::dlpack::dtype_code>(tensor.array.dtype().code);
  return code == nb::dlpack::dtype_code::UInt ||
         (tensor.on_gpu && code == nb::dlpack::dtype_code::Int);
}

/// As __dlpack__ gives them: an integer for each element, or past 64 bits a row of words.
bool has_layout_of(const GF2n& field, const Tensor& tensor) {
  const auto& array = tensor.array;
  const std::size_t each = field.element_bytes();
  if (!holds_bits(tensor) || array.itemsize() != std::min<std::size_t>(each, 8)) return false;
  const std::size_t sides = array.ndim() - (each <= 8 ? 0 : 1);
  return (sides == 1 || sides == 2) && (each <= 8 || array.shape(sides) == each / 8);
}

/// Makes the array a matrix if the tensor that it came from is one.
Array shaped_as(const Tensor& tensor, Array array) {
  if (tensor.array.ndim() == (array.field().element_bytes() <= 8 ? 2 : 3))
    array.elements = array.elements.reshape(tensor.array.shape(0), tensor.array.shape(1));
  return array;
}

[[noreturn]] void refuse_layout(const GF2n& field) {
  const std::size_t each = field.element_bytes();
  throw InvalidArgument(fmt::format(
      "an array in {} is made of {}", field.name(),
      each <= 8
          ? fmt::format("one or two dimensions of uint{}", 8 * each)
          : fmt::format("uint64 in the shape (count, {0}) or (rows, columns, {0})", each / 8)));
}

/// Of any width. Nothing if one is negative or too long, which the slow way then reports.
template <class Integer>
std::optional<Bytes> repacked(ConstByteSpan from, std::size_t each) {
  const std::size_t count = from.size() / sizeof(Integer);
  const std::size_t kept = std::min(each, sizeof(Integer));
  Bytes packed(count * each);
  for (std::size_t i = 0; i < count; ++i) {
    Integer value = 0;
    std::memcpy(&value, &from[i * sizeof value], sizeof value);
    if (std::cmp_less(value, 0) || std::bit_width(static_cast<std::uint64_t>(value)) > 8 * kept)
      return std::nullopt;
    std::copy_n(&from[i * sizeof value], kept, &packed[i * each]);
  }
  return packed;
}

std::optional<Bytes> repacked(const Tensor& tensor, std::size_t each) {
  std::optional<Bytes> packed;
  const auto attempt = [&]<class... Integer>(Integer...) {
    ((tensor.array.dtype() == nb::dtype<Integer>()
          ? void(packed = repacked<Integer>(tensor.host_bytes(), each))
          : void()),
     ...);
  };
  attempt(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{}, std::int8_t{},
          std::int16_t{}, std::int32_t{}, std::int64_t{});
  return packed;
}

/// Nothing unless they are integers that fit.
std::optional<Array> from_host(const GF2n& field, const Tensor& tensor) {
  if (has_layout_of(field, tensor)) return Array{uploaded(field, tensor.host_bytes())};
  if (tensor.array.ndim() > (field.element_bytes() <= 8 ? 2 : 1)) refuse_layout(field);
  const auto packed = without_gil([&] { return repacked(tensor, field.element_bytes()); });
  if (!packed) return std::nullopt;
  return Array{uploaded(field, *packed), tensor.array.ndim() == 0};
}

/// The tensor is on the field's device.
Array adopted(const GF2n& field, const Tensor& tensor, Copying copy) {
  const Buffer theirs = tensor.buffer(field.device());
  const bool aligned = theirs.region().offset % device::memory_alignment == 0;
  const bool copies = copy.value_or(!aligned);
  const Sharer sharer = !tensor.on_gpu  ? Sharer::nobody
                        : tensor.stream ? Sharer::known_library
                                        : Sharer::unknown_library;
  const Stream stream = Stream::default_of(field.device());
  const auto adopt = [&] {
    if (!copies) return field.from_buffer(theirs);
    const Buffer ours = device::buffer_in_order(field.device(), theirs.size());
    stream.copy(theirs, ours);
    return field.from_buffer(ours);
  };
  // Unless elements are copied or checked, nothing is queued.
  const bool reads = copies || field.degree() != 8 * field.element_bytes();
  const Turn turn = reads ? turn_for(field.device(), sharer) : Turn{};
  return {without_gil([&] { return turn.take(stream, adopt); }), false,
          copies ? Sharer::nobody : sharer};
}

Array from_own(const GF2n& field, const Array& array) {
  if (array.field() == field) return copy_of(array);
  const GF2nArray& theirs = array.elements;
  const Array ours =
      from_integers(field, integers_in({theirs.flat(), array.is_scalar, array.sharer()}));
  return theirs.is_matrix() ? Array(ours.elements.reshape(theirs.rows(), theirs.columns())) : ours;
}

/// A list of the field's own vectors, all of one length, is made a matrix without leaving the
/// device.
std::optional<Array> from_own_rows(const GF2n& field, nb::handle list) {
  if (!is_sequence(list)) return std::nullopt;
  std::vector<Array> rows;
  for (const nb::handle item : list) {
    if (!nb::isinstance<Array>(item)) return std::nullopt;
    const Array& row = rows.emplace_back(nb::cast<Array>(item));
    if (row.field() != field || row.is_scalar || row.elements.is_matrix() ||
        row.elements.size() != rows[0].elements.size())
      return std::nullopt;
  }
  if (rows.empty()) return std::nullopt;
  return Array(concatenated(field, rows, 0).elements.reshape(rows.size(), rows[0].elements.size()));
}

}  // namespace

bool is_one_integer(nb::handle object) {
  if (PyLong_Check(object.ptr())) return true;
  if (nb::isinstance<Array>(object)) return nb::cast<const Array&>(object).is_scalar;
  return PyIndex_Check(object.ptr()) != 0 && !speaks_dlpack(object);
}

AnyOperand::AnyOperand(const GF2n& field, nb::handle object) {
  if (nb::try_cast(object, given_, false) && given_ != nullptr) return;
  if (!is_one_integer(object)) {
    throw nb::type_error(
        fmt::format("a field's array does not mix with {}; make that one by F(...)",
                    nb::inst_name(object).c_str())
            .c_str());
  }
  made_ = array_from(field, object);
}

nb::object as_builtin(nb::handle object) {
  return nb::hasattr(object, "tolist") ? object.attr("tolist")() : nb::borrow(object);
}

Table::Table(nb::handle iterable) : items(iterable), columns(items.size()) {
  if (columns == 0 || PyLong_Check(items[0].ptr()) || !is_sequence(as_builtin(items[0]))) return;
  rows = items.size();
  columns = nb::len(nb::object(items[0]));
  nb::list all;
  for (std::size_t i = 0; i < *rows; ++i) {
    const nb::object row = as_builtin(items[i]);
    if (!is_sequence(row) || nb::len(row) != columns)
      throw InvalidArgument(fmt::format("row {} does not have {} items, as row 0 has", i, columns));
    all.extend(row);
  }
  items = nb::tuple(all);
}

Array array_from(const GF2n& field, nb::handle elements, Copying copy) {
  const bool shares = copy == false;
  if (!PyLong_Check(elements.ptr())) warns_of_other_field(field, elements);
  if (!shares && nb::isinstance<Array>(elements))
    return from_own(field, nb::cast<const Array&>(elements));
  const bool is_array = !PyLong_Check(elements.ptr()) && speaks_dlpack(elements);
  const Access access = shares ? Access::write : Access::read;
  const auto tensor =
      is_array ? Tensor::of(elements, field.device(), access, "the array") : std::nullopt;
  if (tensor && (tensor->on_gpu || (shares && field.device().info().api == Api::cpu))) {
    if (!has_layout_of(field, *tensor)) refuse_layout(field);
    return shaped_as(*tensor, adopted(field, *tensor, copy));
  }
  if (shares) {
    throw InvalidArgument(
        fmt::format("copy=False takes a writable array on {}", field.device().info().id));
  }
  if (auto matrix = from_own_rows(field, elements)) return *matrix;
  if (!is_array) return from_integers(field, elements);
  if (auto array = tensor ? from_host(field, *tensor) : std::nullopt)
    return shaped_as(*tensor, *array);
  return from_integers(field, as_builtin(elements));
}

Array array_from_bytes(const GF2n& field, nb::handle packed) {
  const Operand bytes(packed, field.device(), Access::read, "packed");
  if (bytes.on_gpu()) return adopted(field, bytes.tensor(), {});
  return {uploaded(field, bytes.host_bytes())};
}

Array concatenated(const GF2n& field, const std::vector<Array>& parts, unsigned axis) {
  std::vector<GF2nArray> all;
  for (const Array& part : parts) ops::gf2n::require_in(field, all.emplace_back(part.elements));
  const Array& most_shared = *std::ranges::max_element(parts, {}, &Array::sharer);
  return {using_arrays(
      {&most_shared}, [&] { return field.concatenate(all, axis); }, Effort::long_at_any_size)};
}

Array remainders_of(const GF2n& field, nb::handle polynomials) {
  if (PyBytes_Check(polynomials.ptr()) || PyByteArray_Check(polynomials.ptr())) {
    const Operand packed(polynomials, field.device(), Access::read, "the polynomial");
    const auto reduce = [&] {
      return field.reduce(field.implementation().upload(packed.host_bytes()), packed.size());
    };
    return {packed.size() == 0 ? field.zeros(1) : without_gil(reduce), true};
  }
  std::vector<Polynomial> all;
  for (const nb::handle polynomial : integers_from(polynomials))
    all.push_back(polynomial_from(polynomial, element_name(all.size())));
  return {without_gil([&] { return field.reduce(all); }), is_one_integer(polynomials)};
}

nb::object integers_in(const Array& array) {
  const Bytes packed = using_arrays({&array}, [&] { return array.elements.to_bytes(); });
  if (array.is_scalar) return integer_of(packed);
  const std::size_t each = array.field().element_bytes();
  nb::list list;
  for (std::size_t at = 0; at < packed.size(); at += each)
    list.append(integer_of({&packed[at], each}));
  if (!array.elements.is_matrix()) return list;
  const std::size_t columns = array.elements.columns();
  nb::list rows;
  for (std::size_t row = 0; row < array.elements.rows(); ++row)
    rows.append(nb::handle(list)[nb::slice(row * columns, (row + 1) * columns)]);
  return rows;
}

}  // namespace kerngauge::python
