// The calls that rearrange the elements of a GF2nArray: selecting, assigning, transposing, joining.
#include <algorithm>
#include <numeric>

#include "ops/gf2n/field.hpp"
#include "ops/gf2n/moves.hpp"
#include "ops/gf2n/public_checks.hpp"

namespace kerngauge {
namespace {

using namespace ops::gf2n;

void require_below(const Selection& chosen, std::size_t size, const char* things) {
  if (chosen.size() == 0) return;
  std::size_t highest = 0;
  if (!chosen.list().empty()) {
    highest = std::ranges::max(chosen.list());
  } else if (std::ptrdiff_t reach = 0;
             __builtin_mul_overflow(chosen.size() - 1, chosen.step(), &reach)) {
    highest = SIZE_MAX;
  } else {
    highest = std::max(chosen[0], chosen[chosen.size() - 1]);
  }
  if (highest < size) return;
  throw InvalidArgument(fmt::format("index {} is outside an array of {} {}",
                                    static_cast<std::ptrdiff_t>(highest), size, things));
}

/// `buffer` holds a matrix whose rows have `width` elements.
Places places_in(const Buffer& buffer, std::size_t width, const Selection& rows,
                 const Selection& columns) {
  const auto first = [](const Selection& chosen) { return chosen.list().empty() ? chosen[0] : 0; };
  const auto row_step = static_cast<std::int64_t>(static_cast<std::size_t>(rows.step()) * width);
  return {buffer,
          first(rows) * width + first(columns),
          {row_step, rows.list()},
          {columns.step(), columns.list()}};
}

Selection all_of(std::size_t count) { return Selection::range(0, count); }

/// Where positions repeat, only the last of each is kept. `kept` says which those are.
struct Distinct {
  Selection positions, kept;
};

Distinct distinct(const Selection& chosen) {
  const std::size_t count = chosen.size();
  if (chosen.list().empty()) {
    if (chosen.step() != 0 || count == 0) return {chosen, all_of(count)};
    return {Selection::range(chosen[0], 1), Selection::range(count - 1, 1)};
  }
  if (std::ranges::adjacent_find(chosen.list(), std::greater_equal()) == chosen.list().end())
    return {chosen, all_of(count)};
  std::vector<std::pair<std::size_t, std::size_t>> sorted(count);
  for (std::size_t i = 0; i < count; ++i) sorted[i] = {chosen[i], i};
  std::ranges::sort(sorted);
  std::vector<std::size_t> positions;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < count; ++i) {
    if (i + 1 < count && sorted[i + 1].first == sorted[i].first) continue;
    positions.push_back(sorted[i].first);
    kept.push_back(sorted[i].second);
  }
  return {Selection::of(std::move(positions)), Selection::of(std::move(kept))};
}

}  // namespace

Selection Selection::range(std::size_t first, std::size_t count, std::ptrdiff_t step) {
  Selection range;
  range.first_ = first;
  range.count_ = count;
  range.step_ = count > 1 ? step : 1;
  return range;
}

Selection Selection::of(std::vector<std::size_t> positions) {
  Selection listed;
  listed.count_ = positions.size();
  listed.list_ = std::move(positions);
  return listed;
}

Selection Selection::where(const std::vector<bool>& mask) {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (mask[i]) positions.push_back(i);
  }
  return of(std::move(positions));
}

GF2nArray GF2nArray::reshape(std::size_t rows, std::size_t columns) const {
  if (std::size_t count = 0; __builtin_mul_overflow(rows, columns, &count) || count != size()) {
    throw InvalidArgument(
        fmt::format("{} elements do not make a {} x {} matrix", size(), rows, columns));
  }
  return {field_, buffer_, Sides{rows, columns}};
}

GF2nArray GF2nArray::flat() const { return {field_, buffer_}; }

GF2nArray GF2nArray::select(const Selection& elements) const {
  require_below(elements, size(), "elements");
  return reshape(1, size()).select(all_of(1), elements).flat();
}

GF2nArray GF2nArray::select(const Selection& rows, const Selection& columns) const {
  require_matrix(*this, "selecting rows and columns");
  require_below(rows, this->rows(), "rows");
  require_below(columns, this->columns(), "columns");
  const Field& field = field_.implementation();
  const Buffer out = field.allocate(elements_in(rows.size(), columns.size()));
  move_elements(places_in(buffer_, this->columns(), rows, columns),
                places_in(out, columns.size(), all_of(rows.size()), all_of(columns.size())),
                rows.size(), columns.size(), field_.element_bytes(), field.stream());
  return {field_, out, Sides{rows.size(), columns.size()}};
}

void GF2nArray::assign(const Selection& elements, const GF2nArray& values) const {
  require_below(elements, size(), "elements");
  if (values.rows() != 1 || (values.size() != elements.size() && values.size() != 1)) {
    const std::string given =
        values.is_matrix() ? shape_text(values) : fmt::format("{} elements", values.size());
    throw InvalidArgument(
        fmt::format("{} cannot go in the place of a vector of {}", given, elements.size()));
  }
  reshape(1, size()).assign(all_of(1), elements, values);
}

void GF2nArray::assign(const Selection& rows, const Selection& columns,
                       const GF2nArray& values) const {
  require_matrix(*this, "assigning to rows and columns");
  require_in(field_, values);
  require_below(rows, this->rows(), "rows");
  require_below(columns, this->columns(), "columns");
  if ((values.rows() != rows.size() && values.rows() != 1) ||
      (values.columns() != columns.size() && values.columns() != 1)) {
    throw InvalidArgument(fmt::format("{} cannot go in the place of {} x {} elements",
                                      shape_text(values), rows.size(), columns.size()));
  }
  const bool overlaps = device::overlap(device::extent(buffer_), device::extent(values.buffer_));
  const Buffer source = overlaps ? values.part(0, values.size()).buffer_ : values.buffer_;
  const Distinct down = distinct(rows);
  const Distinct across = distinct(columns);
  const Selection repeated = Selection::range(0, 2, 0);
  move_elements(places_in(source, values.columns(), values.rows() == 1 ? repeated : down.kept,
                          values.columns() == 1 && columns.size() > 1 ? repeated : across.kept),
                places_in(buffer_, this->columns(), down.positions, across.positions),
                down.positions.size(), across.positions.size(), field_.element_bytes(),
                field_.implementation().stream());
}

GF2nArray GF2nArray::transpose() const {
  if (!is_matrix()) return part(0, size());
  const Field& field = field_.implementation();
  const Buffer out = field.allocate(size());
  move_elements({buffer_, 0, {1}, {static_cast<std::int64_t>(columns())}},
                {out, 0, {static_cast<std::int64_t>(rows())}, {1}}, columns(), rows(),
                field_.element_bytes(), field.stream());
  return {field_, out, Sides{columns(), rows()}};
}

GF2nArray GF2n::concatenate(const std::vector<GF2nArray>& arrays, unsigned axis) const {
  if (arrays.empty()) return zeros(0);
  const GF2nArray& first = arrays[0];
  if (axis > (first.is_matrix() ? 1U : 0U))
    throw InvalidArgument(fmt::format("{} has no axis {}", shape_text(first), axis));
  const bool downwards = first.is_matrix() && axis == 0;
  std::size_t total = 0;
  for (const GF2nArray& array : arrays) {
    require_in(*this, array);
    if (array.is_matrix() != first.is_matrix() ||
        (downwards ? array.columns() != first.columns() : array.rows() != first.rows())) {
      throw InvalidArgument(fmt::format("{} and {} cannot be joined along axis {}",
                                        shape_text(first), shape_text(array), axis));
    }
    total += downwards ? array.rows() : array.columns();
  }
  const GF2nArray::Sides sides{downwards ? total : first.rows(),
                               downwards ? first.columns() : total};
  const GF2nArray whole(*this, field_->allocate(elements_in(sides.rows, sides.columns)), sides);
  std::size_t done = 0;
  for (const GF2nArray& array : arrays) {
    whole.assign(Selection::range(downwards ? done : 0, array.rows()),
                 Selection::range(downwards ? 0 : done, array.columns()), array);
    done += downwards ? array.rows() : array.columns();
  }
  return first.is_matrix() ? whole : whole.flat();
}

}  // namespace kerngauge
