#include "elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <kerngauge/error.hpp>

#include "device/backend.hpp"
#include "integers.hpp"
#include "operand.hpp"
#include "ops/gf2n/field.hpp"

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
  throw nb::type_error(
      fmt::format("elements are ints in one dimension, not {}; from_bytes reads packed ones",
                  nb::inst_name(integers).c_str())
          .c_str());
}

Array from_integers(const GF2n& field, nb::handle integers) {
  const nb::tuple all = integers_from(integers);
  const std::size_t each = field.element_bytes();
  Bytes packed(all.size() * each);
  for (std::size_t i = 0; i < all.size(); ++i) {
    nb::object element = all[i];
    if (!PyLong_Check(element.ptr())) element = integer_from(element, element_name(i));
    if (!write_integer(element, {&packed[i * each], each})) refuse_element(field, i, element);
  }
  return {uploaded(field, packed), is_one_integer(integers)};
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
  return each <= 8 ? array.ndim() == 1 : array.ndim() == 2 && array.shape(1) == each / 8;
}

[[noreturn]] void refuse_layout(const GF2n& field) {
  const std::size_t each = field.element_bytes();
  throw InvalidArgument(
      fmt::format("an array in {} is made of {}", field.name(),
                  each <= 8 ? fmt::format("one dimension of uint{}", 8 * each)
                            : fmt::format("uint64 in the shape (count, {})", each / 8)));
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
  if (tensor.array.ndim() > 1) refuse_layout(field);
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
  return array.field() == field ? copy_of(array) : from_integers(field, integers_in(array));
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

Array array_from(const GF2n& field, nb::handle elements, Copying copy) {
  const bool shares = copy == false;
  if (!shares && nb::isinstance<Array>(elements))
    return from_own(field, nb::cast<const Array&>(elements));
  const bool is_array = !PyLong_Check(elements.ptr()) && speaks_dlpack(elements);
  const Access access = shares ? Access::write : Access::read;
  const auto tensor =
      is_array ? Tensor::of(elements, field.device(), access, "the array") : std::nullopt;
  if (tensor && (tensor->on_gpu || (shares && field.device().info().api == Api::cpu))) {
    if (!has_layout_of(field, *tensor)) refuse_layout(field);
    return adopted(field, *tensor, copy);
  }
  if (shares) {
    throw InvalidArgument(
        fmt::format("copy=False takes a writable array on {}", field.device().info().id));
  }
  if (!is_array) return from_integers(field, elements);
  if (auto array = tensor ? from_host(field, *tensor) : std::nullopt) return *array;
  return from_integers(field, as_builtin(elements));
}

Array array_from_bytes(const GF2n& field, nb::handle packed) {
  const Operand bytes(packed, field.device(), Access::read, "packed");
  if (bytes.on_gpu()) return adopted(field, bytes.tensor(), {});
  return {uploaded(field, bytes.host_bytes())};
}

Array remainders_of(const GF2n& field, nb::handle polynomials) {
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
  return list;
}

}  // namespace kerngauge::python
