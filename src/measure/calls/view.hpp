// An array of several dimensions as another library holds it.
#pragma once

#include <functional>
#include <numeric>

#include "measure/judge/store.hpp"

namespace kerngauge::measure {

/// Strides are in elements, and may be zero or negative.
struct Layout {
  Element type;
  std::vector<std::uint64_t> shape;
  std::vector<std::int64_t> strides;

  /// A plain row of elements.
  static Layout row(const Element& type, std::uint64_t count) { return {type, {count}, {1}}; }

  [[nodiscard]] std::uint64_t count() const {
    return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
  }
  /// The elements from the lowest address to the highest, with any gaps between them.
  [[nodiscard]] std::uint64_t span() const { return count() == 0 ? 0 : reach(1) + reach(-1) + 1; }
  /// The place in that span of the element whose indices are all 0.
  [[nodiscard]] std::uint64_t origin() const { return count() == 0 ? 0 : reach(-1); }

 private:
  [[nodiscard]] std::uint64_t reach(std::int64_t direction) const {
    std::uint64_t sum = 0;
    for (std::size_t side = 0; side < shape.size(); ++side)
      sum += (shape[side] - 1) * std::max<std::int64_t>(direction * strides[side], 0);
    return sum;
  }
};

struct View {
  std::string name;
  Layout layout;
  Store span;
  /// Set for an output that is one of the arguments.
  std::optional<std::size_t> argument;
};

}  // namespace kerngauge::measure
