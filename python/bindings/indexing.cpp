#include "indexing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <kerngauge/error.hpp>

#include "elements.hpp"
#include "integers.hpp"

namespace kerngauge::python {
namespace {

/// The elements that a key selects, and the stretch of the array that they span.
struct Selection {
  Selection(const Array& array, nb::handle key) : each(array.field().element_bytes()) {
    const std::size_t size = length_of(array);
    if (nb::isinstance<nb::slice>(key)) {
      const auto bounds = nb::borrow<nb::slice>(key).compute(size);
      step = bounds.get<2>();
      count = bounds.get<3>();
      if (count <= 1) step = 1;
      if (count != 0) lowest = bounds.get<0>() + std::min<Py_ssize_t>(step, 0) * (count - 1);
      return;
    }
    if (PyBool_Check(key.ptr()))
      throw nb::type_error("there are no masks: == gives one bool for a whole array");
    const Py_ssize_t index =
        PyNumber_AsSsize_t(integer_from(key, "an index that is no slice").ptr(), nullptr);
    lowest = index < 0 ? index + size : index;
    if (lowest >= size) {
      throw nb::index_error(
          fmt::format("index {} is outside an array of {} elements", index, size).c_str());
    }
    is_one = true;
  }

  [[nodiscard]] Buffer stretch(const Array& array) const {
    const std::size_t spanned = count == 0 ? 0 : (count - 1) * std::abs(step) + 1;
    return array.elements.buffer().slice(lowest * each, spanned * each);
  }
  /// Of selected element i, within the stretch.
  [[nodiscard]] std::size_t offset(std::size_t i) const {
    return (step > 0 ? i : count - 1 - i) * std::abs(step) * each;
  }

  std::size_t each;
  std::size_t lowest = 0;
  std::size_t count = 1;
  Py_ssize_t step = 1;
  bool is_one = false;
};

}  // namespace

std::size_t length_of(const Array& array) {
  if (array.is_scalar) throw nb::type_error("one element is no sequence; F([x]) is an array");
  return array.elements.size();
}

// A slice with gaps goes by way of the host.

Array item_of(const Array& array, nb::handle key) {
  const Selection chosen(array, key);
  const auto gather = [&] {
    if (chosen.step == 1) return array.elements.part(chosen.lowest, chosen.count);
    const Bytes stretch = chosen.stretch(array).download();
    Bytes packed(chosen.count * chosen.each);
    for (std::size_t i = 0; i < chosen.count; ++i)
      std::copy_n(&stretch[chosen.offset(i)], chosen.each, &packed[i * chosen.each]);
    return array.field().from_bytes(packed);
  };
  return {using_arrays({&array}, gather), chosen.is_one};
}

void set_item(const Array& array, nb::handle key, nb::handle value) {
  const Selection chosen(array, key);
  if (nb::isinstance<Array>(value) && nb::cast<const Array&>(value).field() != array.field())
    throw InvalidArgument("the value is in another field, or on another device");
  const GF2nArray given = array_from(array.field(), value, true).elements;
  if (given.size() != chosen.count && given.size() != 1) {
    throw InvalidArgument(
        fmt::format("{} elements cannot go in the place of {}", given.size(), chosen.count));
  }
  using_arrays({&array}, [&] {
    const Buffer to = chosen.stretch(array);
    if (chosen.step == 1 && given.size() == chosen.count)
      return Stream::default_of(to.device()).copy(given.buffer(), to);
    const Bytes packed = given.to_bytes();
    Bytes stretch = to.download();
    for (std::size_t i = 0; i < chosen.count; ++i)
      std::copy_n(&packed[i * chosen.each % packed.size()], chosen.each,
                  &stretch[chosen.offset(i)]);
    to.upload(stretch);
  });
}

}  // namespace kerngauge::python
