#include "suites/kernel/data_files.hpp"

#include <fmt/format.h>

#include "suites/kernel/files.hpp"
#include "suites/kernel/type_names.hpp"

namespace kerngauge::suites::kernel {
namespace {

bool copies_exactly(const Values& from, std::uint64_t i, Values& to) {
  if (from.type.is_float())
    return to.set(i, from[i]) && (to[i] == from[i] || (std::isnan(to[i]) && std::isnan(from[i])));
  if (!to.set(i, from.whole(i))) return false;
  return !to.type.is_float() ||
         (std::isfinite(to[i]) && static_cast<Whole>(to[i]) == from.whole(i));
}

void require_kind(const DataFile& file, const NpyHeader& header, const Array& array) {
  const Element& type = array.type;
  const std::string_view name = Type{type, array.is_complex}.name();
  const bool lacks_in_numpy = type == measure::bf16 || (type.is_float() && type.bytes == 1);
  if (header.is_raw && !(lacks_in_numpy && type.bytes == header.type.bytes))
    file.place.refuse(
        fmt::format("'{}' holds a type of {} bits that NumPy has no name for, and the array is {}",
                    file.path.string(), 8 * header.type.bytes, name));
  const bool has_pairs = header.is_complex || (!header.shape.empty() && header.shape.back() == 2);
  if (array.is_complex && !has_pairs)
    file.place.refuse(
        fmt::format("'{}' holds real numbers, and the array is {}", file.path.string(), name));
}

}  // namespace

std::vector<std::uint64_t> shape_from_file(const Array& array) {
  const auto& file = std::get<DataFile>(
      std::holds_alternative<DataFile>(array.fill) ? array.fill : array.expected);
  NpyHeader header = header_of(file);
  require_kind(file, header, array);
  if (header.count == 0) file.place.refuse(fmt::format("'{}' has no values", file.path.string()));
  if (header.is_complex) header.shape.push_back(2);
  if (array.is_complex) header.shape.pop_back();
  if (header.shape.empty()) return {1};
  return header.shape;
}

void check_file(const DataFile& file, const Argument& argument, std::uint64_t count) {
  const NpyHeader header = header_of(file);
  const Array& array = *argument.array();
  require_kind(file, header, array);
  const unsigned parts = array.is_complex ? 2 : 1;
  if (header.count != count)
    file.place.refuse(fmt::format("'{}' has {} values, and {} has {}", file.path.string(),
                                  header.count / parts, argument.name, count / parts));
}

Element answer_type_of(const DataFile& file, const Array& array) {
  const NpyHeader header = header_of(file);
  if (header.is_raw || !array.type.is_float()) return array.type;
  return header.type.is_float() ? header.type : measure::f64;
}

Values values_as(const DataFile& file, const Element& type) {
  Values values = values_of(file);
  if (header_of(file).is_raw) values.type = type;
  if (values.type == type) return values;
  Values converted(type, values.size());
  for (std::uint64_t i = 0; i < values.size(); ++i) {
    if (!copies_exactly(values, i, converted))
      file.place.refuse(
          fmt::format("'{0}' holds {1}, and {2} does not hold its element {3} exactly, which is "
                      "{4}; convert the file to {2}",
                      file.path.string(), values.type.name, type.name, i, values.text(i)));
  }
  return converted;
}

}  // namespace kerngauge::suites::kernel
