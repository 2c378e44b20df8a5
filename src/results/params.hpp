// The value of each axis for one row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kerngauge::results {

using Value = std::variant<std::uint64_t, std::string>;

/// In the order of the benchmark's axes.
using Params = std::vector<std::pair<std::string, Value>>;

inline const Value* find(const Params& params, std::string_view axis) {
  const auto match = std::ranges::find(params, axis, &Params::value_type::first);
  return match == params.end() ? nullptr : &match->second;
}

/// For an axis that always has a value.
inline std::uint64_t number(const Params& params, std::string_view axis) {
  return std::get<std::uint64_t>(*find(params, axis));
}

inline bool says(const Params& params, std::string_view axis, const char* word) {
  const Value* value = find(params, axis);
  return value != nullptr && *value == Value(word);
}

}  // namespace kerngauge::results
